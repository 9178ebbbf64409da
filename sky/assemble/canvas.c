#include "sky/assemble/canvas.h"

#include <math.h>

// Distances between colours, of 255. Compression moves a plain colour, and more so beside an edge.
enum { SAME_COLOR = 6, SAME_BESIDE_EDGE = 16, OTHER_COLOR = 32 };

// Only so many lines of a cell are looked at.
enum { LINES = 64 };

// In a sky that joins, no seam has more than this share of the error between unrelated edges,
// unless that is itself too faint to tell anything, as in a field of stars.
static const float JOINED_SHARE = 0.35f, FAINT_ERROR = 12;

static int distance(const Image *image, Texel a, Texel b) {
    if (image->hdr)
        return a == b ? 0 : 255;
    int most = 0;
    for (int shift = 0; shift < 24; shift += 8)
        most = MAX(most, abs((int)(a >> shift & 255) - (int)(b >> shift & 255)));
    return most;
}

static Texel texel_at(const Image *image, int x, int y) {
    return image->texels[(size_t)y * image->width + x];
}

// Its rim is left out, since faces bleed into it.
static bool is_blank(const Image *image, const Placement *cell, Texel canvas) {
    int rim = cell->width / 8, end = cell->width - rim;
    for (int y = rim; y < end; y += 1 + cell->width / LINES)
        for (int x = rim; x < end; x++)
            if (distance(image, texel_at(image, cell->x + x, cell->y + y), canvas) > SAME_COLOR)
                return false;
    return true;
}

// How much of a row or column, `depth` in from an edge, is further than `tolerance` from the
// canvas, in cells.
static double painted_length(const Image *image, int size, Edge edge, int depth, Texel canvas,
                             int tolerance) {
    bool row = edge == EDGE_TOP || edge == EDGE_BOTTOM;
    int x = edge == EDGE_RIGHT ? image->width - 1 - depth : depth;
    int y = edge == EDGE_BOTTOM ? image->height - 1 - depth : depth;
    int step = 1 + size / LINES, count = 0;
    for (int i = 0; i < (row ? image->width : image->height); i += step)
        count += distance(image, texel_at(image, row ? i : x, row ? y : i), canvas) > tolerance;
    return (double)count * step / size;
}

static bool is_bare(const Image *image, int size, Edge edge, int depth, Texel canvas) {
    return painted_length(image, size, edge, depth, canvas, SAME_BESIDE_EDGE) == 0;
}

// Bare canvas, and then at once the straight edge of a face: not a sky that fades to its colour.
static int margin_at(const Image *image, int size, Edge edge, Texel canvas) {
    int depth = 0;
    while (depth < size && is_bare(image, size, edge, depth, canvas))
        depth++;
    bool sharp =
        depth < size && painted_length(image, size, edge, depth + 1, canvas, OTHER_COLOR) > 0.5;
    return sharp ? depth : 0;
}

// One margin alone may be a part of the sky, unless it is just what the image has over its cells.
// One texel at the far end of an axis is in no cell.
static bool is_surplus_in_a_cell(const Draft *draft, const Image *image, Edge edge, int margin) {
    int rows = draft->tile_count / draft->columns;
    int surplus = edge == EDGE_TOP || edge == EDGE_BOTTOM
                      ? image->height - rows * draft->face_size
                      : image->width - draft->columns * draft->face_size;
    return margin == surplus && margin > (edge == EDGE_RIGHT || edge == EDGE_BOTTOM);
}

static bool check_margins(const Draft *draft, const Image *image, Texel canvas, Error *error) {
    int size = draft->face_size, margins[EDGE_COUNT], count = 0;
    bool surplus = false;
    for (Edge edge = 0; edge < EDGE_COUNT; edge++) {
        count += (margins[edge] = margin_at(image, size, edge, canvas)) > 0;
        surplus |= is_surplus_in_a_cell(draft, image, edge, margins[edge]);
    }
    // Test patterns draw a frame round each face, and so between faces too.
    bool framed = is_bare(image, size, EDGE_LEFT, size, canvas) &&
                  is_bare(image, size, EDGE_TOP, size, canvas);
    if ((count < 2 && !surplus) || framed)
        return true;
    error_set(error, ERROR_UNKNOWN_LAYOUT, NULL,
              "is %dx%d, but the cross in it has margins (top %d, right %d, bottom %d, left %d), "
              "which would show as stripes; crop them off",
              image->width, image->height, margins[EDGE_TOP], margins[EDGE_RIGHT],
              margins[EDGE_BOTTOM], margins[EDGE_LEFT]);
    return draft_blame(draft, 0, error);
}

static unsigned cells_used(const Fit *fit) {
    unsigned cells = 0;
    for (Face face = 0; face < FACE_COUNT; face++)
        cells |= 1u << fit->faces[face].tile;
    return cells;
}

bool canvas_study(Draft *draft, const Image *image, bool *plain, Error *error) {
    *plain = false;
    if (draft->layout != LAYOUT_HCROSS && draft->layout != LAYOUT_VCROSS)
        return true;
    // One of the top corners is outside every cross.
    Texel corners[] = {texel_at(image, 0, 0), texel_at(image, image->width - 1, 0)};
    for (int corner = 0; corner < 2 && !*plain; corner++) {
        if (!check_margins(draft, image, corners[corner], error))
            return false;
        unsigned painted = 0;
        for (int tile = 0; tile < draft->tile_count; tile++)
            painted |= (unsigned)!is_blank(image, &draft->tiles[tile], corners[corner]) << tile;
        int kept = 0;
        for (int i = 0; i < draft->proposal_count; i++)
            if ((painted & ~cells_used(&draft->proposals[i])) == 0)
                draft->proposals[kept++] = draft->proposals[i];
        if (kept > 0)
            draft->proposal_count = kept;
        *plain = kept > 0 && __builtin_popcount(painted) >= FACE_COUNT - 1;
    }
    return true;
}

static bool every_seam_joins(Seams *seams, const Fit *fit, Loop loop, float chance_error) {
    for (int i = 0; i < SEAMS_IN_LOOP; i++) {
        Step step = seams_one(seams, fit, loop, i);
        if (!step_joins(step) ||
            (chance_error > FAINT_ERROR && step.error > JOINED_SHARE * chance_error))
            return false;
    }
    return true;
}

// A photograph runs on across the cells' borders, but for a horizon or a wall that lies on one.
static bool is_divided(const Draft *draft, Seams *seams) {
    int beside = 0, below = 0;
    for (int tile = 0; tile < draft->tile_count; tile++) {
        Pose cell = {.tile = tile}, right = {.tile = tile + 1};
        Pose under = {.tile = tile + draft->columns};
        if (right.tile % draft->columns != 0)
            beside += !step_joins(seams_between(seams, cell, EDGE_RIGHT, right, EDGE_LEFT));
        if (under.tile < draft->tile_count)
            below += !step_joins(seams_between(seams, cell, EDGE_BOTTOM, under, EDGE_TOP));
    }
    return beside > 0 && below > 0 && beside + below > 2;
}

Likeness canvas_likeness(const Draft *draft, Seams *seams, const Fit *best) {
    if (!draft_has_a_cameras_shape(draft))
        return LIKE_A_SKY;
    float chance_error = seams_chance_error(seams, best);
    bool joins = every_seam_joins(seams, best, LOOP_SIDES, chance_error) &&
                 (every_seam_joins(seams, best, LOOP_UP, chance_error) ||
                  every_seam_joins(seams, best, LOOP_DOWN, chance_error));
    if (joins)
        return chance_error > FAINT_ERROR ? LIKE_A_SKY : LIKE_EITHER;
    return is_divided(draft, seams) ? LIKE_EITHER : LIKE_A_PHOTOGRAPH;
}
