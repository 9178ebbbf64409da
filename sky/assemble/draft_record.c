// A draft that leaves nothing to decide. Its arrangement was stored, so it is checked against the
// files' real sizes before any texel is moved by it.
#include "sky/assemble/draft.h"

static bool is_whole(const Placement *tile, const ImageInfo *info) {
    return tile->x == 0 && tile->y == 0 && tile->width == info->width &&
           tile->height == info->height;
}

static bool tile_fits(const Draft *draft, int index) {
    const Placement *tile = &draft->tiles[index];
    int size = draft->face_size;
    if (draft->layout == LAYOUT_FACES)
        return tile->file < 0 || (is_whole(tile, &draft->infos[index]) && tile->width <= size &&
                                  tile->height <= size);
    const ImageInfo *image = &draft->infos[0];
    if (tile->file != draft->tiles[0].file)
        return false;
    if (draft->layout == LAYOUT_EQUIRECT)
        return is_whole(tile, image) && size <= image->width;
    return tile->width == size && tile->height == size && tile->x >= 0 && tile->y >= 0 &&
           tile->x <= image->width - size && tile->y <= image->height - size;
}

static bool refuse(Error *error, const char *part) {
    return fail(error, ERROR_INTERNAL, NULL, "the stored arrangement's %s does not fit its files",
                part);
}

bool draft_from_record(Draft *draft, Error *error) {
    const Arrangement *decided = draft->source->decided;
    draft->layout = decided->layout;
    draft->face_size = decided->face_size;
    draft->proposer = PROPOSED_BY_RECORD;
    draft->proposal_count = 1;
    draft->tile_count = FACE_COUNT;
    for (Face face = 0; face < FACE_COUNT; face++) {
        Placement at = decided->faces[face];
        draft->tiles[face] = (Placement){at.file, at.x, at.y, .width = at.width, at.height};
        draft->proposals[0].faces[face] = (Pose){face, at.turn / 90 & 3, at.flip};
    }
    for (Face face = 0; face < FACE_COUNT; face++) {
        int file = draft->tiles[face].file;
        bool separate = draft->layout == LAYOUT_FACES;
        if (file >= draft->source->file_count || (file < 0 && !(separate && face == FACE_DOWN)))
            return refuse(error, face_name(face));
        if (file >= 0 && (separate || face == 0) && !draft_read_header(draft, face, error))
            return false;
        if (!tile_fits(draft, face))
            return refuse(error, face_name(face));
    }
    return draft->hdr == decided->hdr || refuse(error, "kind of texel");
}
