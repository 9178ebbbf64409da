#include "sky/assemble/draft.h"

#include <string.h>

bool draft_has_a_cameras_shape(const Draft *draft) {
    Layout layout = draft->layout;
    return layout == LAYOUT_HCROSS || layout == LAYOUT_VCROSS || layout == LAYOUT_SHEET;
}

const char *draft_file_name(const Draft *draft, int file) {
    const SkySource *source = draft->source;
    const char *name = source->files[file].name, *slash = strrchr(name, '/');
    bool tells_apart = source->file_count == 1;
    for (int other = 0; other < source->file_count && !tells_apart; other++)
        tells_apart = strcmp(source->files[other].name, name) != 0;
    return !tells_apart || !*name ? NULL : slash ? slash + 1 : name;
}

Face draft_face_of_tile(const Draft *draft, int tile) {
    Face face = 0;
    while (face < FACE_COUNT - 1 && draft->proposals[0].faces[face].tile != tile)
        face++;
    return face;
}

bool draft_blame(const Draft *draft, int tile, Error *error) {
    int file = draft->tiles[tile].file;
    const char *name = draft_file_name(draft, file);
    if (draft->layout == LAYOUT_FACES && draft->proposer != PROPOSED_BY_NOTHING) {
        const char *face = face_name(draft_face_of_tile(draft, tile));
        return name ? fail(error, error->code, face, "%s %s (%s)", face, error->detail, name)
                    : fail(error, error->code, face, "%s %s", face, error->detail);
    }
    if (name)
        return fail(error, error->code, name, "%.200s %s", name, error->detail);
    const char *field = draft->source->files[file].field;
    return draft->source->file_count == 1
               ? fail(error, error->code, field, "the file %s", error->detail)
               : fail(error, error->code, field, "file %d %s", file + 1, error->detail);
}

bool draft_read_header(Draft *draft, int tile, Error *error) {
    Bytes bytes = draft->source->files[draft->tiles[tile].file].bytes;
    if (!image_read_info(bytes, &draft->infos[tile], error))
        return draft_blame(draft, tile, error);
    draft->hdr |= draft->infos[tile].hdr;
    return true;
}
