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

static bool settle_cells(Draft *draft, const Image *image, Seams *seams, Fit *fit, int *chosen,
                         Error *error) {
    const AssembleOptions *options = &draft->source->options;
    bool on_plain_canvas;
    if (!canvas_study(draft, image, &on_plain_canvas, error))
        return false;
    *fit = search_from_proposals(seams, draft->proposals, draft->proposal_count, chosen);
    if (options->layout == LAYOUT_AUTO && !on_plain_canvas &&
        canvas_is_photograph(draft, seams, fit)) {
        g_autofree char *reason = g_strdup_printf(
            " and seems to be an ordinary picture, not six faces (layout=%s overrules that)",
            layout_names[draft->layout]);
        return draft_refuse_shape(draft, reason, error);
    }
    if (options->arrange == ARRANGE_NAMES)
        *fit = draft->proposals[*chosen = 0];
    return true;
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
    if (panorama)
        return panorama_to_cube(&loaded.image, cube, error);
    tiles_place(loaded.tiles, &fit, cube);
    if (arrangement->faces[FACE_DOWN].file < 0)
        repair_fill_down(cube);
    return true;
}
