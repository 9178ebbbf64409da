// The draft of a sky in one image: its layout by its shape, and the likely orders of its cells.
#include "sky/assemble/draft.h"

#include <math.h>

#include "sky/names.h"

// An image at least this many texels a cell may be a texel or two off its shape.
enum { LEAST_INEXACT_CELL = 16, PANORAMA_TOLERANCE = 4 };

#define STRIP_ORDERS                                                                               \
    { "RLUDFB", "FRBLUD", "LFRBUD", "BDFLRU" }

// Orders are as fit_from_letters() takes them, row after row, the commonest first.
static const struct {
    Layout layout;
    int columns, rows;
    const char *orders[4];
} shapes[] = {
    {LAYOUT_HCROSS, 4, 3, {".U..LFRB.D.."}},
    {LAYOUT_VCROSS, 3, 4, {".U.LFR.D..b.", ".U.LFR.D..B.", ".b..U.LFR.D."}},
    {LAYOUT_STRIP, 6, 1, STRIP_ORDERS},
    {LAYOUT_STRIP, 1, 6, STRIP_ORDERS},
    {LAYOUT_STRIP, 8, 1, STRIP_ORDERS},
    {LAYOUT_STRIP, 1, 8, STRIP_ORDERS},
    {LAYOUT_SHEET, 3, 2, {"RLUDFB", "DUBLFR", "LBRDUF"}},
    {LAYOUT_SHEET, 2, 3, {"RLUDFB"}},
};

static const char *const shapes_wanted[LAYOUT_CUBEMAP] = {
    [LAYOUT_AUTO] = ("one image must be a panorama (2:1), a cross (4:3 or 3:4), a strip (6:1, 1:6, "
                     "8:1 or 1:8) or a sheet (3:2 or 2:3)"),
    [LAYOUT_HCROSS] = "layout=hcross takes 4:3",
    [LAYOUT_VCROSS] = "layout=vcross takes 3:4",
    [LAYOUT_STRIP] = "layout=strip takes 6:1, 1:6, 8:1 or 1:8",
    [LAYOUT_SHEET] = "layout=sheet takes 3:2 or 2:3",
};

bool draft_refuse_shape(const Draft *draft, const char *reason, Error *error) {
    error_set(error, ERROR_UNKNOWN_LAYOUT, NULL,
              "is %dx%d%s; %s, and layout=equirect takes any shape as a panorama",
              draft->infos[0].width, draft->infos[0].height, reason,
              shapes_wanted[draft->source->options.layout]);
    return draft_blame(draft, 0, error);
}

static bool has_shape(const ImageInfo *image, int columns, int rows) {
    double width = (double)image->width / columns, height = (double)image->height / rows;
    if (width >= LEAST_INEXACT_CELL)
        return fabs(width - height) < 1;
    return width == height && image->width % columns == 0;
}

// The caps may be over and under any side, each turned as unfolding the cube there turns it.
static void propose_other_columns(Draft *draft) {
    Fit usual = draft->proposals[0];
    draft->proposal_count = 4 * 4;
    for (int i = 0; i < draft->proposal_count; i++) {
        int up = i % 4, down = (i + i / 4) % 4; // columns to the right of front
        draft->proposals[i] = usual;
        draft->proposals[i].faces[FACE_UP] = (Pose){(1 + up) % 4, -up & 3, false};
        draft->proposals[i].faces[FACE_DOWN] = (Pose){8 + (1 + down) % 4, down, false};
    }
}

static void cut_into_cells(Draft *draft, int columns, int rows) {
    const ImageInfo *image = &draft->infos[0];
    int size = draft->face_size = MIN(image->width / columns, image->height / rows);
    draft->columns = columns;
    draft->tile_count = columns * rows;
    for (int tile = 0; tile < draft->tile_count; tile++)
        draft->tiles[tile] = (Placement){.x = tile % columns * image->width / columns,
                                         .y = tile / columns * image->height / rows,
                                         .width = size,
                                         .height = size};
}

static bool draft_cells(Draft *draft, Layout wanted) {
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if ((wanted != LAYOUT_AUTO && wanted != shapes[i].layout) ||
            !has_shape(&draft->infos[0], shapes[i].columns, shapes[i].rows))
            continue;
        draft->layout = shapes[i].layout;
        cut_into_cells(draft, shapes[i].columns, shapes[i].rows);
        for (size_t n = 0; n < G_N_ELEMENTS(shapes[i].orders) && shapes[i].orders[n]; n++)
            draft->proposals[draft->proposal_count++] = fit_from_letters(shapes[i].orders[n]);
        if (draft->layout == LAYOUT_HCROSS)
            propose_other_columns(draft);
        return true;
    }
    return false;
}

static void draft_cubemap(Draft *draft) {
    draft->layout = LAYOUT_CUBEMAP;
    cut_into_cells(draft, 1, FACE_COUNT);
    draft->proposals[draft->proposal_count++] = fit_from_letters("RLUDFB");
}

static bool is_panorama_shaped(const ImageInfo *image) {
    int tolerance = image->width >= 2 * LEAST_INEXACT_CELL ? PANORAMA_TOLERANCE : 0;
    return abs(image->width - 2 * image->height) <= tolerance;
}

// Every face comes from the whole image, so that is the only tile.
static void draft_panorama(Draft *draft) {
    const ImageInfo *image = &draft->infos[0];
    draft->layout = LAYOUT_EQUIRECT;
    draft->face_size = MAX(1, (image->width + 1) / 4);
    draft->tile_count = draft->proposal_count = 1;
    draft->tiles[0] = (Placement){.width = image->width, .height = image->height};
}

static bool check_limits(const Draft *draft, Error *error) {
    const AssembleOptions *options = &draft->source->options;
    int width = draft->infos[0].width, height = draft->infos[0].height;
    bool panorama = draft->layout == LAYOUT_EQUIRECT || draft->layout == LAYOUT_AUTO;
    if (panorama && (width > options->max_panorama || height > options->max_panorama / 2))
        error_set(error, ERROR_TOO_LARGE, NULL, "is %dx%d, but a panorama may be at most %dx%d",
                  width, height, options->max_panorama, options->max_panorama / 2);
    else if (draft->face_size > options->max_face)
        error_set(error, ERROR_TOO_LARGE, NULL,
                  "has faces of %dx%d, but a face may be at most %dx%d", draft->face_size,
                  draft->face_size, options->max_face, options->max_face);
    else
        return true;
    return draft_blame(draft, 0, error);
}

static bool is_named_as_a_face(const SkyFile *file, const ImageInfo *image) {
    FaceName name;
    face_names_read(&file->name, 1, &name);
    bool plain = name.plain;
    face_names_clear(&name, 1);
    Face face;
    return face_of_field(file->field, &face) || (plain && image->width == image->height);
}

bool draft_from_image(Draft *draft, Error *error) {
    Layout wanted = draft->source->options.layout;
    const ImageInfo *image = &draft->infos[0];
    draft->proposer = PROPOSED_BY_SHAPE;
    if (!draft_read_header(draft, 0, error))
        return false;
    if (image->cubemap)
        draft_cubemap(draft);
    else if (wanted == LAYOUT_EQUIRECT || (wanted == LAYOUT_AUTO && is_panorama_shaped(image)))
        draft_panorama(draft);
    else if (draft_cells(draft, wanted))
        return check_limits(draft, error);
    else if (wanted == LAYOUT_AUTO && is_named_as_a_face(draft->source->files, image))
        return draft_from_faces(draft, error); // to say which are missing
    else
        return check_limits(draft, error) && draft_refuse_shape(draft, "", error);
    return check_limits(draft, error);
}
