#include "sky/assemble/load.h"

#include "base/pages.h"
#include "base/parallel.h"
#include "sky/assemble/repair.h"

static size_t texel_bytes(const ImageInfo *info) {
    return (size_t)info->width * info->height * sizeof(Texel);
}

static bool out_of_memory(Error *error) {
    return fail(error, ERROR_TOO_LARGE, NULL, "needs more memory than there is");
}

static bool decode(const Draft *draft, int tile, BlockDecoder *blocks, Texel *texels,
                   Error *error) {
    Bytes file = draft->source->files[draft->tiles[tile].file].bytes;
    return texels ? image_decode(file, &draft->infos[tile], blocks, texels, error)
                  : out_of_memory(error);
}

static bool is_face_sized(const Draft *draft, const ImageInfo *info) {
    return info->width == draft->face_size && info->height == draft->face_size;
}

static bool load_face(const Draft *draft, int tile, BlockDecoder *blocks, const Image *face,
                      Error *error) {
    const ImageInfo *info = &draft->infos[tile];
    if (!is_face_sized(draft, info)) {
        g_autofree Texel *texels = g_try_malloc(texel_bytes(info));
        Image small = {info->width, info->height, info->hdr, texels};
        return decode(draft, tile, blocks, texels, error) &&
               (repair_enlarge(&small, face) || out_of_memory(error));
    }
    if (!decode(draft, tile, blocks, face->texels, error))
        return false;
    if (face->hdr && !info->hdr)
        repair_make_hdr(face);
    return true;
}

typedef struct {
    const Draft *draft;
    BlockDecoder *blocks;
    const Cube *cube;
    Tile *tiles;
    bool failed[FACE_COUNT];
    Error errors[FACE_COUNT];
} FaceLoading;

// Each goes where it is proposed, so that it seldom has to move.
static void load_face_task(void *context, int index) {
    FaceLoading *loading = context;
    int tile = loading->draft->proposals[0].faces[index].tile;
    if (loading->draft->tiles[tile].file < 0)
        return;
    Image face = cube_face(loading->cube, index);
    loading->tiles[tile] = (Tile){face.texels, face.width};
    loading->failed[tile] =
        !load_face(loading->draft, tile, loading->blocks, &face, &loading->errors[tile]);
}

static bool load_faces(FaceLoading *loading, Error *error) {
    parallel_for(FACE_COUNT, load_face_task, loading);
    for (int tile = 0; tile < FACE_COUNT; tile++) {
        if (loading->failed[tile]) {
            *error = loading->errors[tile];
            return draft_blame(loading->draft, tile, error);
        }
    }
    return true;
}

// Whether the image is six tiles, one under another, as the cube is.
static bool is_shaped_like_cube(const Draft *draft) {
    int size = draft->face_size;
    if (draft->infos[0].width != size || draft->infos[0].height != FACE_COUNT * size)
        return false;
    unsigned rows = 0;
    for (int tile = 0; tile < draft->tile_count; tile++)
        if (draft->tiles[tile].y % size == 0)
            rows |= 1u << draft->tiles[tile].y / size;
    return __builtin_popcount(rows) == FACE_COUNT;
}

static bool load_image(const Draft *draft, BlockDecoder *blocks, const Cube *cube, Loaded *loaded,
                       Error *error) {
    const ImageInfo *info = &draft->infos[0];
    Texel *texels = cube->texels;
    if (!is_shaped_like_cube(draft)) {
        loaded->scratch_bytes = texel_bytes(info);
        texels = loaded->scratch = pages_allocate(loaded->scratch_bytes);
    }
    if (!decode(draft, 0, blocks, texels, error))
        return draft_blame(draft, 0, error);
    loaded->image = (Image){info->width, info->height, info->hdr, texels};
    for (int tile = 0; tile < draft->tile_count; tile++) {
        const Placement *cell = &draft->tiles[tile];
        loaded->tiles[tile] = (Tile){texels + (size_t)cell->y * info->width + cell->x, info->width};
    }
    return true;
}

bool load_tiles(const Draft *draft, BlockDecoder *blocks, const Cube *cube, Loaded *loaded,
                Error *error) {
    if (draft->layout != LAYOUT_FACES)
        return load_image(draft, blocks, cube, loaded, error);
    FaceLoading loading = {draft, blocks, cube, .tiles = loaded->tiles};
    return load_faces(&loading, error);
}

void loaded_clear(Loaded *loaded) {
    pages_free(g_steal_pointer(&loaded->scratch), loaded->scratch_bytes);
}

size_t load_working_bytes(const Draft *draft) {
    if (draft->layout != LAYOUT_FACES)
        return draft->infos[0].working_bytes +
               (is_shaped_like_cube(draft) ? 0 : texel_bytes(&draft->infos[0]));
    size_t most = 0, all = 0;
    for (int tile = 0; tile < FACE_COUNT; tile++) {
        const ImageInfo *info = &draft->infos[tile];
        size_t bytes = info->working_bytes;
        if (!is_face_sized(draft, info))
            bytes += texel_bytes(info) + repair_working_bytes(draft->face_size);
        most = MAX(most, bytes);
        all += bytes;
    }
    return MIN(all, most * parallel_width());
}
