#include "image/texel.h"

#include <math.h>
#include <string.h>

// Steps of light in the encoding table: fine enough that every 8-bit value survives a round trip.
enum { LIGHT_STEPS = 16383, MANTISSA_BITS = 9, MANTISSA_MASK = 511, EXPONENT_BIAS = 15 };

static float light_of_byte[256];
static uint8_t byte_of_light[LIGHT_STEPS + 1];

float srgb_to_light(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

__attribute__((constructor)) static void fill_tables(void) {
    for (int byte = 0, step = 0; byte < 256; byte++) {
        light_of_byte[byte] = srgb_to_light((float)byte / 255);
        float limit = srgb_to_light(((float)byte + 0.5f) / 255) * LIGHT_STEPS;
        while (step <= LIGHT_STEPS && (float)step < limit)
            byte_of_light[step++] = (uint8_t)byte;
    }
}

// Four lanes, as every processor has. A comparison gives all ones in the lanes where it holds.
typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Ints __attribute__((vector_size(16)));
typedef uint32_t Words __attribute__((vector_size(16)));

static inline Floats choose(Ints where, Floats then, Floats otherwise) {
    return (Floats)((where & (Ints)then) | (~where & (Ints)otherwise));
}

static inline Floats limit_light(Floats light, float most) {
    light = choose(light > 0, light, (Floats){0});
    return choose(light < most, light, (Floats){most, most, most, most});
}

static inline Words round_to_words(Floats values) {
    return (Words) __builtin_convertvector(values + 0.5f, Ints);
}

static inline Floats power_of_two(Ints exponent) {
    return (Floats)((exponent + 127) << 23);
}

static inline Words pack_hdr(Floats r, Floats g, Floats b) {
    r = limit_light(r, TEXEL_MAX_LIGHT);
    g = limit_light(g, TEXEL_MAX_LIGHT);
    b = limit_light(b, TEXEL_MAX_LIGHT);
    Floats most = choose(r > g, r, g);
    most = choose(most > b, most, b);
    // Round first, since that can carry into the exponent.
    Ints exponent = (((Ints)most + (1 << (23 - MANTISSA_BITS))) >> 23) - 127 + 1 + EXPONENT_BIAS;
    exponent &= exponent > 0;
    Floats scale = power_of_two(EXPONENT_BIAS + MANTISSA_BITS - exponent);
    return round_to_words(r * scale) | round_to_words(g * scale) << 9 |
           round_to_words(b * scale) << 18 | (Words)exponent << 27;
}

static inline Floats load_light(const float *light) {
    Floats loaded;
    memcpy(&loaded, light, sizeof loaded);
    return loaded;
}

static inline void pack_four_hdr(const float *light, Texel *texels) {
    Floats p0 = load_light(light), p1 = load_light(light + 4), p2 = load_light(light + 8),
           p3 = load_light(light + 12);
    Words packed =
        pack_hdr((Floats){p0[0], p1[0], p2[0], p3[0]}, (Floats){p0[1], p1[1], p2[1], p3[1]},
                 (Floats){p0[2], p1[2], p2[2], p3[2]});
    memcpy(texels, &packed, sizeof packed);
}

static inline Floats unpack_hdr(Texel texel) {
    static const Ints masks = {MANTISSA_MASK, MANTISSA_MASK << 9, MANTISSA_MASK << 18, 0};
    static const Floats shifts = {1, 0x1p-9f, 0x1p-18f, 0};
    return __builtin_convertvector((int32_t)texel & masks, Floats) * shifts * texel_hdr_step(texel);
}

static inline Texel encode_bytes(const float *light) {
    Words steps = round_to_words(limit_light(load_light(light), 1) * (float)LIGHT_STEPS);
    return byte_of_light[steps[0]] | byte_of_light[steps[1]] << 8 | byte_of_light[steps[2]] << 16 |
           TEXEL_OPAQUE;
}

void texels_to_light(const Texel *texels, size_t count, bool hdr, float *light) {
    for (size_t i = 0; i < count; i++, light += 4) {
        Texel texel = texels[i];
        Floats unpacked =
            hdr ? unpack_hdr(texel)
                : (Floats){light_of_byte[texel & 255], light_of_byte[texel >> 8 & 255],
                           light_of_byte[texel >> 16 & 255], 0};
        memcpy(light, &unpacked, sizeof unpacked);
    }
}

void texels_from_light(const float *light, size_t count, bool hdr, Texel *texels) {
    size_t i = 0;
    for (; hdr && i + 4 <= count; i += 4, light += 16)
        pack_four_hdr(light, texels + i);
    for (; i < count; i++, light += 4)
        texels[i] = hdr ? pack_hdr((Floats){light[0]}, (Floats){light[1]}, (Floats){light[2]})[0]
                        : encode_bytes(light);
}
