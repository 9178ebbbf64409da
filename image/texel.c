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

float srgb_from_light(float light) {
    return light <= 0.0031308f ? light * 12.92f : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}

__attribute__((constructor)) static void fill_tables(void) {
    for (int byte = 0, step = 0; byte < 256; byte++) {
        light_of_byte[byte] = srgb_to_light((float)byte / 255);
        float limit = srgb_to_light(((float)byte + 0.5f) / 255) * LIGHT_STEPS;
        while (step <= LIGHT_STEPS && (float)step < limit)
            byte_of_light[step++] = (uint8_t)byte;
    }
}

static inline float limit_light(float light, float most) {
    return light > 0 ? (light < most ? light : most) : 0;
}

static inline float power_of_two(int exponent) {
    uint32_t bits = (uint32_t)(exponent + 127) << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static inline Texel pack_hdr(const float light[3]) {
    float r = limit_light(light[0], TEXEL_MAX_LIGHT), g = limit_light(light[1], TEXEL_MAX_LIGHT),
          b = limit_light(light[2], TEXEL_MAX_LIGHT);
    float most = r > g ? r : g;
    most = most > b ? most : b;
    uint32_t bits;
    memcpy(&bits, &most, sizeof bits);
    bits += 1u << (23 - MANTISSA_BITS); // round first, since that can carry into the exponent
    int exponent = (int)(bits >> 23) - 127 + 1 + EXPONENT_BIAS;
    exponent = exponent > 0 ? exponent : 0;
    float scale = power_of_two(EXPONENT_BIAS + MANTISSA_BITS - exponent);
    return (Texel)(int)(r * scale + 0.5f) | (Texel)(int)(g * scale + 0.5f) << 9 |
           (Texel)(int)(b * scale + 0.5f) << 18 | (Texel)exponent << 27;
}

static inline Texel encode_channel(float light) {
    return byte_of_light[(int)(limit_light(light, 1) * LIGHT_STEPS + 0.5f)];
}

void texels_to_light(const Texel *texels, size_t count, bool hdr, float *light) {
    for (size_t i = 0; i < count; i++, light += 4) {
        Texel texel = texels[i];
        if (hdr) {
            float scale = power_of_two((int)(texel >> 27) - EXPONENT_BIAS - MANTISSA_BITS);
            light[0] = (float)(texel & MANTISSA_MASK) * scale;
            light[1] = (float)(texel >> 9 & MANTISSA_MASK) * scale;
            light[2] = (float)(texel >> 18 & MANTISSA_MASK) * scale;
        } else {
            light[0] = light_of_byte[texel & 255];
            light[1] = light_of_byte[texel >> 8 & 255];
            light[2] = light_of_byte[texel >> 16 & 255];
        }
        light[3] = 0;
    }
}

void texels_from_light(const float *light, size_t count, bool hdr, Texel *texels) {
    for (size_t i = 0; i < count; i++, light += 4)
        texels[i] = hdr ? pack_hdr(light)
                        : encode_channel(light[0]) | encode_channel(light[1]) << 8 |
                              encode_channel(light[2]) << 16 | 0xFF000000u;
}
