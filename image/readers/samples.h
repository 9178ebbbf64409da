// From the integer samples that a library decodes to sRGB texels, through any ICC profile.
#pragma once

#include "base/bytes.h"
#include "image/texel.h"

// What lcms2 may take for one profile, besides a few copies of the profile itself.
#define PROFILE_WORKING_BYTES (8 * MIB)

typedef enum {
    MODEL_GREY,
    MODEL_RGB,
    MODEL_CMYK, // as JPEG files have it: 255 is no ink
} ColorModel;

typedef struct {
    const void *data; // rows from the top, with no padding
    ColorModel model;
    int channels; // those past the model's own are ignored
    bool wide;    // 16 bits to a sample, not 8
    Bytes profile;
} Samples;

// The samples may be `into`'s own texels; grey and RGB ones are then opaque texels already.
// A profile that cannot be read, or is for another colour model, is ignored as browsers ignore it.
void samples_to_texels(const Samples *samples, Image *into);
