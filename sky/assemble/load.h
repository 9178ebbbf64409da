// Decodes a draft's files, straight into the cube wherever they have the shape of its faces.
#pragma once

#include "sky/assemble/draft.h"

typedef struct {
    Tile tiles[MAX_TILES];
    Image image;    // of a sky in one image
    Texel *scratch; // what `image` lies in, unless that is the cube
    size_t scratch_bytes;
} Loaded;

bool load_tiles(const Draft *draft, BlockDecoder *blocks, const Cube *cube, Loaded *loaded,
                Error *error);
void loaded_clear(Loaded *loaded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loaded, loaded_clear)

// The most memory that loading takes besides the cube.
size_t load_working_bytes(const Draft *draft);
