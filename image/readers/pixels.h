// From a GPU texture's pixels to texels.
#pragma once

#include "image/decode.h"
#include "image/readers/pixel_format.h"

// `data` holds one picture of `into`'s size, with rows padded to `alignment`. Integers count as
// sRGB-encoded and floats as light.
bool pixels_decode(const PixelFormat *format, const uint8_t *data, int alignment,
                   BlockDecoder *blocks, Image *into, Error *error);
