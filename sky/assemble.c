// Names and headers make a draft, its tiles are loaded, their seams settle which goes where, and
// they are moved there. Each step is a file under assemble/.
#include "sky/assemble.h"

#include "sky/assemble/canvas.h"
#include "sky/assemble/corrections.h"
#include "sky/assemble/load.h"
#include "sky/assemble/panorama.h"
#include "sky/assemble/repair.h"
#include "sky/assemble/search.h"

// The seams' tables, names, and what the threads touch of their stacks.
static const size_t SMALL_WORKING_BYTES = MIB;

static bool make_draft(const SkySource *source, Draft *draft, Error *error) {
    *draft = (Draft){.source = source};
    Layout layout = source->options.layout;
    if (source->decided)
        return draft_from_record(draft, error);
    if (layout == LAYOUT_FACES || (layout == LAYOUT_AUTO && source->file_count != 1))
        return draft_from_faces(draft, error);
    if (source->file_count != 1)
        return fail(error, ERROR_UNKNOWN_LAYOUT, "layout",
                    "layout=%s takes one image, but there are %d files", layout_names[layout],
                    source->file_count);
    return draft_from_image(draft, error);
}

bool sky_plan(const SkySource *source, SkyPlan *plan, Error *error) {
    Draft draft;
    if (!make_draft(source, &draft, error))
        return false;
    *plan = (SkyPlan){draft.face_size, draft.hdr,
                      .working_bytes = SMALL_WORKING_BYTES + load_working_bytes(&draft)};
    if (draft.layout == LAYOUT_EQUIRECT)
        plan->working_bytes += panorama_working_bytes(draft.infos[0].width);
    for (int i = 0; i < FACE_COUNT; i++)
        plan->needs_blocks |= draft.infos[i].needs_blocks;
    return true;
}

// As search_from_proposals(), but `*chosen` is -1 where seams alone placed the faces.
static bool settle_faces(const Draft *draft, Seams *seams, Fit *fit, int *chosen, Error *error) {
    bool as_named = draft->source->options.arrange == ARRANGE_NAMES;
    *fit = draft->proposals[*chosen = 0];
    if (draft->proposer == PROPOSED_BY_NOTHING) {
        *chosen = -1;
        return (!as_named && search_by_seams_alone(seams, fit)) ||
               fail(error, ERROR_MISSING_FACE, NULL,
                    "the names of the six files do not say which face each is, and %s; name them "
                    "right, left, up, down, front and back",
                    as_named ? "arrange=names asks to go by names" : "their seams do not show it");
    }
    if (as_named)
        return true;
    *fit = search_from_proposals(seams, draft->proposals, draft->proposal_count, chosen);
    if (draft->proposer == PROPOSED_BY_NUMBERS && !step_joins(seams_loop(seams, fit, LOOP_SIDES)) &&
        search_by_seams_alone(seams, fit))
        *chosen = -1;
    return true;
}

static bool match_cells(Draft *draft, const Image *image, Seams *seams, Fit *fit, int *chosen,
                        Likeness *likeness, Error *error) {
    bool on_plain_canvas;
    if (!canvas_study(draft, image, &on_plain_canvas, error))
        return false;
    *fit = search_from_proposals(seams, draft->proposals, draft->proposal_count, chosen);
    *likeness = on_plain_canvas ? LIKE_A_SKY : canvas_likeness(draft, seams, fit);
    return true;
}

static bool settle_cells(Draft *draft, const Image *image, Seams *seams, Fit *fit, int *chosen,
                         Error *error) {
    const AssembleOptions *options = &draft->source->options;
    Likeness likeness;
    if (!match_cells(draft, image, seams, fit, chosen, &likeness, error))
        return false;
    if (options->layout == LAYOUT_AUTO && likeness == LIKE_A_PHOTOGRAPH) {
        g_autofree char *reason = g_strdup_printf(
            " and seems to be an ordinary picture, not six faces (layout=%s overrules that)",
            layout_names[draft->layout]);
        return draft_refuse_shape(draft, reason, error);
    }
    if (options->arrange == ARRANGE_NAMES)
        *fit = draft->proposals[*chosen = 0];
    return true;
}

Likeness sky_examine(const SkySource *source) {
    Draft draft;
    Error error;
    g_auto(Loaded) loaded = {0};
    if (!make_draft(source, &draft, &error) || !draft_has_a_cameras_shape(&draft) ||
        !load_tiles(&draft, NULL, &(Cube){0}, &loaded, &error))
        return LIKE_EITHER;
    g_autoptr(Seams) seams =
        seams_measure(loaded.tiles, draft.tile_count, draft.face_size, draft.hdr);
    Likeness likeness;
    bool cut = match_cells(&draft, &loaded.image, seams, &(Fit){0}, &(int){0}, &likeness, &error);
    return cut ? likeness : LIKE_A_SKY; // one with margins, whose refusal should be seen
}

static bool settle(Draft *draft, const Loaded *loaded, Fit *fit, Findings *findings, Error *error) {
    g_autoptr(Seams) seams =
        seams_measure(loaded->tiles, draft->tile_count, draft->face_size, draft->hdr);
    int chosen;
    if (!(draft->layout == LAYOUT_FACES
              ? settle_faces(draft, seams, fit, &chosen, error)
              : settle_cells(draft, &loaded->image, seams, fit, &chosen, error)))
        return false;
    corrections_describe(draft, chosen < 0 ? NULL : &draft->proposals[chosen], fit, findings);
    seams_list_broken(seams, fit, findings);
    return true;
}

static Arrangement arrangement_of(const Draft *draft, const Fit *fit) {
    Arrangement arrangement = {draft->layout, draft->face_size, .hdr = draft->hdr};
    for (Face face = 0; face < FACE_COUNT; face++) {
        Placement *placement = &arrangement.faces[face];
        *placement = draft->tiles[fit->faces[face].tile];
        if (placement->file >= 0) {
            placement->turn = 90 * fit->faces[face].quarters;
            placement->flip = fit->faces[face].flip;
        }
    }
    return arrangement;
}

// Dim light is kept down to 6e-8, so an HDR picture with none holds only zeros, NaN or the like.
static bool check_has_light(const Cube *cube, Error *error) {
    float light[4];
    for (size_t i = 0; cube->hdr && i < cube_bytes(cube->size) / sizeof(Texel); i++) {
        texels_to_light(cube->texels + i, 1, true, light);
        if (light[0] + light[1] + light[2] > 0)
            return true;
    }
    return !cube->hdr ||
           fail(error, ERROR_BAD_IMAGE, NULL,
                "the sky holds no light: every value in it is 0, negative or NaN; export it again");
}

static bool fill_cube(const Draft *draft, const Loaded *loaded, const Fit *fit, const Cube *cube,
                      Error *error) {
    if (draft->layout == LAYOUT_EQUIRECT)
        return panorama_to_cube(&loaded->image, cube, error);
    tiles_place(loaded->tiles, fit, cube);
    if (draft->tiles[fit->faces[FACE_DOWN].tile].file < 0)
        repair_fill_down(cube);
    return true;
}

bool sky_assemble(const SkySource *source, BlockDecoder *blocks, const Cube *cube,
                  Arrangement *arrangement, Findings *findings, Error *error) {
    *findings = (Findings){0};
    Draft draft;
    if (!make_draft(source, &draft, error))
        return false;
    if (cube->size != draft.face_size || cube->hdr != draft.hdr)
        return fail(error, ERROR_INTERNAL, NULL, "the cube is not the one that was planned");
    g_auto(Loaded) loaded = {0};
    if (!load_tiles(&draft, blocks, cube, &loaded, error))
        return false;

    Fit fit = draft.proposals[0];
    bool panorama = draft.layout == LAYOUT_EQUIRECT;
    if (!panorama && !source->decided && !settle(&draft, &loaded, &fit, findings, error))
        return false;
    *arrangement = arrangement_of(&draft, &fit);
    return fill_cube(&draft, &loaded, &fit, cube, error) && check_has_light(cube, error);
}
