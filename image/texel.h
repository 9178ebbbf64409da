// A texel is four bytes, of one of two kinds, so code that only moves texels serves both:
//   8-bit: the bytes R, G, B, 255 in memory, sRGB-encoded
//   HDR:   linear light as OpenGL's RGB9_E5
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t Texel;

// The fourth byte of an 8-bit texel.
#define TEXEL_OPAQUE 0xFF000000u

// The brightest light that an HDR texel holds.
#define TEXEL_MAX_LIGHT 65408.0f

typedef struct {
    int width, height;
    bool hdr;
    Texel *texels; // rows from the top, with no padding
} Image;

// The sRGB transfer function, on 0 to 1.
float srgb_to_light(float encoded);

// An HDR texel is a mantissa of nine bits for each channel, under an exponent of five that they
// share. This is the light of a mantissa of 1.
static inline float texel_hdr_step(Texel texel) {
    union {
        uint32_t bits;
        float value;
    } step = {((texel >> 27) + 127 - 15 - 9) << 23};
    return step.value;
}

// The light of the channel whose mantissa starts at bit 0, 9 or 18.
static inline float texel_hdr_channel(Texel texel, int shift) {
    return (float)(int)(texel >> shift & 511) * texel_hdr_step(texel);
}

// Converts `count` texels to linear light: four floats each, of which the last is unused.
void texels_to_light(const Texel *texels, size_t count, bool hdr, float *light);

// The inverse, to the nearest texel. NaN and negative light count as 0, and too much as the most.
void texels_from_light(const float *light, size_t count, bool hdr, Texel *texels);
