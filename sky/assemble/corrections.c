#include "sky/assemble/corrections.h"

#include "sky/assemble/repair.h"

// Characters of a file's name that are kept, so that a correction always fits.
enum { MAX_NAME = 64 };

G_GNUC_PRINTF(2, 3) static void add(Findings *findings, const char *format, ...) {
    if (findings->correction_count == G_N_ELEMENTS(findings->corrections))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(findings->corrections[findings->correction_count++],
                sizeof findings->corrections[0], format, arguments);
    va_end(arguments);
}

// What the uploader would call a tile that was proposed for `face`. For g_free().
static char *label(const Draft *draft, int tile, Face face) {
    const char *name = draft_file_name(draft, draft->tiles[tile].file);
    if (!name || draft->layout != LAYOUT_FACES)
        return g_strdup_printf("the %s face", face_name(face));
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MAX_NAME));
}

static void describe_repair(const Draft *draft, int tile, const char *what, Findings *findings) {
    int width = draft->tiles[tile].width, height = draft->tiles[tile].height;
    int size = draft->face_size;
    if (repair_is_half_height(width, height))
        add(findings, "extended %s from %dx%d to %dx%d by repeating its last row", what, width,
            height, size, size);
    else if (width != size || height != size)
        add(findings, "scaled %s from %dx%d to %dx%d", what, width, height, size, size);
}

static void describe_pose(Pose pose, const char *what, Findings *findings) {
    static const char *const turns[4] = {NULL, "90 degrees clockwise", "180 degrees",
                                         "90 degrees anticlockwise"};
    if (!pose.flip && pose.quarters == 0)
        add(findings, "kept %s unturned, though it is usually saved turned", what);
    else if (!pose.flip)
        add(findings, "turned %s %s", what, turns[pose.quarters]);
    else if (pose.quarters % 2 == 0)
        add(findings, "flipped %s %s", what, pose.quarters ? "top to bottom" : "left to right");
    else
        add(findings, "flipped %s left to right and turned it %s", what, turns[pose.quarters]);
}

void corrections_describe(const Draft *draft, const Fit *proposed, const Fit *fit,
                          Findings *findings) {
    if (!proposed)
        add(findings, "placed the faces by their seams, since their names do not say where");
    for (Face face = 0; face < FACE_COUNT; face++) {
        Pose pose = fit->faces[face], expected = {.tile = pose.tile};
        if (draft->tiles[pose.tile].file < 0) {
            add(findings, "filled the missing down face with the mean colour around it");
            continue;
        }
        Face origin = face;
        for (Face each = 0; proposed && each < FACE_COUNT; each++)
            if (proposed->faces[each].tile == pose.tile)
                expected = proposed->faces[origin = each];
        g_autofree char *what = label(draft, pose.tile, origin);
        describe_repair(draft, pose.tile, what, findings);
        if (origin != face)
            add(findings, "moved %s to the %s, where its seams join", what, face_name(face));
        if (pose.quarters != expected.quarters || pose.flip != expected.flip)
            describe_pose(pose, what, findings);
    }
}
