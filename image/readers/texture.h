// What DDS and the two KTX formats have in common: GPU textures, flat or cubes, with smaller levels
// that are of no use here.
#pragma once

#include "image/readers/pixels.h"
#include "image/readers/reader.h"

typedef struct {
    PixelFormat format;
    uint32_t width, height, depth, layers, faces, levels;
} Texture;

#define fail_pixel_format(error, naming, number)                                                   \
    fail_unsupported(error,                                                                        \
                     "has pixels of an unsupported kind (" naming "): save it as 8-bit RGBA, "     \
                     "half floats, BC1 to BC7, ETC2 or LDR ASTC",                                  \
                     number)

// Refuses what is neither one picture nor one cube. Then `faces` is 1 or 6, and `levels` at
// least 1.
bool texture_check(Texture *texture, Error *error);

// Of a texture that has been checked.
bool texture_describe(const Texture *texture, Header *header, Error *error);

// The number of levels down to one pixel.
uint32_t texture_full_levels(const Texture *texture);

// Of one face, with rows padded to `alignment`.
size_t texture_level_bytes(const Texture *texture, uint32_t level, int alignment);

// Some rows of the largest level, from the top of a block. A cube's are shared among threads.
bool texture_decode_rows(const Texture *texture, const uint8_t *data, int alignment,
                         BlockDecoder *blocks, const Image *into, Error *error);

// Decodes faces that lie `face_stride` bytes apart.
bool texture_decode(const Texture *texture, const uint8_t *data, size_t face_stride, int alignment,
                    BlockDecoder *blocks, Image *into, Error *error);

// From the keys and values of either KTX format.
Orientation texture_orientation(Bytes metadata, bool big_endian);
