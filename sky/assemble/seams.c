#include "sky/assemble/seams.h"

#include <math.h>

enum {
    MAX_BINS = 64,       // the stretches that an edge is averaged into
    MAX_SAMPLES = 1024,  // texels read along an edge
    DEPTH_DIVISOR = 256, // the row that shows detail is this share of a tile in from the edge
    GRID = 32,           // texels a side that give a tile's brightness
};

// A seam joins up to this many times the detail beside it, plus what compression may add.
static const float JOIN_RATIO = 2, JOIN_ALLOWANCE = 4;

typedef struct {
    float bins[MAX_BINS][3]; // clockwise round the tile
    float detail;
} Profile;

struct Seams {
    const Tile *tiles;
    int size, bin_count, sample_count;
    bool hdr;
    float exposure; // brings HDR light to where its differences can be seen
    Profile profiles[MAX_TILES * EDGE_COUNT];
    // For each two profiles, running the same way or not. An error is negative until it is needed.
    Step steps[MAX_TILES * EDGE_COUNT][MAX_TILES * EDGE_COUNT][2];
};

static const struct {
    Face a;
    Edge edge_a;
    Face b;
    Edge edge_b;
} cube_seams[LOOP_COUNT][SEAMS_IN_LOOP] = {
    [LOOP_SIDES] = {{FACE_FRONT, EDGE_RIGHT, FACE_RIGHT, EDGE_LEFT},
                    {FACE_RIGHT, EDGE_RIGHT, FACE_BACK, EDGE_LEFT},
                    {FACE_BACK, EDGE_RIGHT, FACE_LEFT, EDGE_LEFT},
                    {FACE_LEFT, EDGE_RIGHT, FACE_FRONT, EDGE_LEFT}},
    [LOOP_UP] = {{FACE_UP, EDGE_BOTTOM, FACE_FRONT, EDGE_TOP},
                 {FACE_UP, EDGE_RIGHT, FACE_RIGHT, EDGE_TOP},
                 {FACE_UP, EDGE_TOP, FACE_BACK, EDGE_TOP},
                 {FACE_UP, EDGE_LEFT, FACE_LEFT, EDGE_TOP}},
    [LOOP_DOWN] = {{FACE_DOWN, EDGE_TOP, FACE_FRONT, EDGE_BOTTOM},
                   {FACE_DOWN, EDGE_RIGHT, FACE_RIGHT, EDGE_BOTTOM},
                   {FACE_DOWN, EDGE_BOTTOM, FACE_BACK, EDGE_BOTTOM},
                   {FACE_DOWN, EDGE_LEFT, FACE_LEFT, EDGE_BOTTOM}},
};

bool step_joins(Step step) {
    return step.error <= JOIN_RATIO * step.detail + JOIN_ALLOWANCE;
}

static Texel edge_texel(const Seams *seams, int tile, Edge edge, size_t along, size_t depth) {
    size_t last = seams->size - 1;
    const size_t x[EDGE_COUNT] = {along, last - depth, last - along, depth};
    const size_t y[EDGE_COUNT] = {depth, along, last - depth, last - along};
    return seams->tiles[tile].texels[y[edge] * seams->tiles[tile].stride + x[edge]];
}

// The middle of the index'th of `parts` equal parts of `whole`.
static int middle_of_part(int index, int parts, int whole) {
    return (2 * index + 1) * whole / (2 * parts);
}

static Texel grid_texel(const Seams *seams, int tile, int index) {
    return edge_texel(seams, tile, EDGE_TOP, middle_of_part(index % GRID, GRID, seams->size),
                      middle_of_part(index / GRID, GRID, seams->size));
}

// Of 255, about as a screen would show it.
static void shown_color(const Seams *seams, Texel texel, float color[4]) {
    if (seams->hdr)
        texels_to_light(&texel, 1, true, color);
    for (int c = 0; c < 3; c++)
        color[c] = seams->hdr ? 255 * sqrtf(1 - 1 / (1 + color[c] * seams->exposure))
                              : (float)(texel >> 8 * c & 255);
}

// Brings the mean of the light's square root, which a sun hardly moves, to the middle of the range.
static float find_exposure(const Seams *seams, int count) {
    float sum = 0, light[4];
    for (int tile = 0; tile < count; tile++) {
        for (int i = 0; seams->tiles[tile].texels && i < GRID * GRID; i++) {
            Texel texel = grid_texel(seams, tile, i);
            texels_to_light(&texel, 1, true, light);
            sum += sqrtf(light[1]) / (GRID * GRID * count);
        }
    }
    return 0.25f / (sum * sum + 1e-9f);
}

static void read_bins(const Seams *seams, int tile, Edge edge, int depth, float bins[][3]) {
    int counts[MAX_BINS] = {0};
    for (int i = 0; i < seams->sample_count; i++) {
        // The second half mirrors the first, so that edges which run opposite ways line up.
        int nearer = MIN(i, seams->sample_count - 1 - i);
        int along = middle_of_part(nearer, seams->sample_count, seams->size);
        int bin = middle_of_part(nearer, seams->sample_count, seams->bin_count);
        if (nearer != i) {
            along = seams->size - 1 - along;
            bin = seams->bin_count - 1 - bin;
        }
        float color[4];
        shown_color(seams, edge_texel(seams, tile, edge, along, depth), color);
        for (int c = 0; c < 3; c++)
            bins[bin][c] += color[c];
        counts[bin]++;
    }
    for (int bin = 0; bin < seams->bin_count; bin++)
        for (int c = 0; c < 3; c++)
            bins[bin][c] /= counts[bin];
}

static float color_difference(const float a[3], const float b[3]) {
    return (fabsf(a[0] - b[0]) + fabsf(a[1] - b[1]) + fabsf(a[2] - b[2])) / 3;
}

static Step compare(const Profile *a, const Profile *b, int count, bool opposed) {
    float sum = 0, most = 0;
    for (int i = 0; i < count; i++) {
        float difference = color_difference(a->bins[i], b->bins[opposed ? count - 1 - i : i]);
        sum += difference;
        most = MAX(most, difference);
    }
    return (Step){sum / count, (a->detail + b->detail) / 2, most / count};
}

Seams *seams_measure(const Tile *tiles, int count, int size, bool hdr) {
    Seams *seams = g_new(Seams, 1);
    *seams = (Seams){tiles, size, MIN(size, MAX_BINS), MIN(size, MAX_SAMPLES), .hdr = hdr};
    seams->exposure = hdr ? find_exposure(seams, count) : 1;
    int depth = MIN(size - 1, MAX(1, size / DEPTH_DIVISOR));
    for (int a = 0; a < count * EDGE_COUNT; a++) {
        for (int b = 0; b < count * EDGE_COUNT; b++)
            seams->steps[a][b][0].error = seams->steps[a][b][1].error = -1;
        if (!tiles[a / EDGE_COUNT].texels)
            continue;
        Profile *profile = &seams->profiles[a], inner = {0};
        read_bins(seams, a / EDGE_COUNT, a % EDGE_COUNT, 0, profile->bins);
        read_bins(seams, a / EDGE_COUNT, a % EDGE_COUNT, depth, inner.bins);
        profile->detail = compare(profile, &inner, seams->bin_count, false).error;
    }
    return seams;
}

void seams_free(Seams *seams) {
    g_free(seams);
}

// The edge of the stored tile that the pose brings to `edge`.
static Edge stored_edge(Pose pose, Edge edge) {
    int unturned = (int)edge - pose.quarters;
    return (pose.flip ? -unturned : unturned) & 3;
}

Step seams_between(Seams *seams, Pose a, Edge edge_a, Pose b, Edge edge_b) {
    if (!seams->tiles[a.tile].texels || !seams->tiles[b.tile].texels)
        return (Step){0};
    int i = a.tile * EDGE_COUNT + stored_edge(a, edge_a);
    int j = b.tile * EDGE_COUNT + stored_edge(b, edge_b);
    bool opposed = a.flip == b.flip; // like gears, two clockwise edges meet running opposite ways
    Step *step = &seams->steps[i][j][opposed];
    if (step->error < 0)
        *step = compare(&seams->profiles[i], &seams->profiles[j], seams->bin_count, opposed);
    return *step;
}

Step seams_one(Seams *seams, const Fit *fit, Loop loop, int index) {
    return seams_between(seams, fit->faces[cube_seams[loop][index].a],
                         cube_seams[loop][index].edge_a, fit->faces[cube_seams[loop][index].b],
                         cube_seams[loop][index].edge_b);
}

Step seams_loop(Seams *seams, const Fit *fit, Loop loop) {
    Step mean = {0};
    for (int i = 0; i < SEAMS_IN_LOOP; i++) {
        Step step = seams_one(seams, fit, loop, i);
        mean.error += step.error / SEAMS_IN_LOOP;
        mean.detail += step.detail / SEAMS_IN_LOOP;
        mean.spike = MAX(mean.spike, step.spike / SEAMS_IN_LOOP);
    }
    return mean;
}

float seams_chance_error(Seams *seams, const Fit *fit) {
    enum { EDGES = FACE_COUNT * EDGE_COUNT };
    float sum = 0;
    for (int a = 0; a < EDGES; a++)
        for (int b = 0; b < a; b++)
            sum += seams_between(seams, fit->faces[a / EDGE_COUNT], a % EDGE_COUNT,
                                 fit->faces[b / EDGE_COUNT], b % EDGE_COUNT)
                       .error;
    return 2 * sum / (EDGES * (EDGES - 1));
}

bool seams_tile_is_blank(const Seams *seams, int tile) {
    const Texel *texels = seams->tiles[tile].texels;
    for (int y = 0; texels && y < seams->size; y++)
        for (int x = 0; x < seams->size; x++)
            if (edge_texel(seams, tile, EDGE_TOP, x, y) != texels[0])
                return false;
    return true;
}

float seams_brightness(const Seams *seams, int tile) {
    float sum = 0, color[4];
    for (int i = 0; i < GRID * GRID; i++) {
        shown_color(seams, grid_texel(seams, tile, i), color);
        sum += color[0] + color[1] + color[2];
    }
    return sum / (3 * GRID * GRID);
}

// Texel by texel, as a person would measure it.
static double exact_error(const Seams *seams, Pose a, Edge edge_a, Pose b, Edge edge_b) {
    double sum = 0;
    for (int i = 0; i < seams->size; i++) {
        int j = a.flip == b.flip ? seams->size - 1 - i : i;
        float color_a[4], color_b[4];
        shown_color(seams, edge_texel(seams, a.tile, stored_edge(a, edge_a), i, 0), color_a);
        shown_color(seams, edge_texel(seams, b.tile, stored_edge(b, edge_b), j, 0), color_b);
        sum += color_difference(color_a, color_b);
    }
    return sum / seams->size;
}

void seams_list_broken(Seams *seams, const Fit *fit, Findings *findings) {
    for (Loop loop = 0; loop < LOOP_COUNT; loop++) {
        for (int i = 0; i < SEAMS_IN_LOOP; i++) {
            if (step_joins(seams_one(seams, fit, loop, i)))
                continue;
            Face a = cube_seams[loop][i].a, b = cube_seams[loop][i].b;
            int at = findings->broken_seam_count++;
            findings->broken_seams[at].between[0] = a;
            findings->broken_seams[at].between[1] = b;
            findings->broken_seams[at].error =
                exact_error(seams, fit->faces[a], cube_seams[loop][i].edge_a, fit->faces[b],
                            cube_seams[loop][i].edge_b);
        }
    }
}
