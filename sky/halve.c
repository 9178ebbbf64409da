#include "sky/halve.h"

#include <math.h>

// 8-bit light is summed in fixed point, with all three channels in one word. A field holds the sum
// of four texels.
enum { FIELD_BITS = 21, FULL_LIGHT = (1 << (FIELD_BITS - 2)) - 1, FIELD = (1 << FIELD_BITS) - 1 };

typedef int32_t Lanes __attribute__((vector_size(16)));

static uint64_t field_of_byte[3][256];

__attribute__((constructor)) static void fill_fields(void) {
    for (int byte = 0; byte < 256; byte++) {
        uint64_t light = lrintf(srgb_to_light((float)byte / 255) * FULL_LIGHT);
        for (int channel = 0; channel < 3; channel++)
            field_of_byte[channel][byte] = light << channel * FIELD_BITS;
    }
}

static inline uint64_t fields_of(const Texel *texel) {
    const uint8_t *bytes = (const uint8_t *)texel;
    return field_of_byte[0][bytes[0]] + field_of_byte[1][bytes[1]] + field_of_byte[2][bytes[2]];
}

static inline Light mean_of_8_bit(const Texel *upper, const Texel *lower) {
    uint64_t sum =
        fields_of(upper) + fields_of(upper + 1) + fields_of(lower) + fields_of(lower + 1);
    Lanes channels = {(int32_t)sum, (int32_t)(sum >> FIELD_BITS), (int32_t)(sum >> 2 * FIELD_BITS)};
    return __builtin_convertvector(channels & FIELD, Light) * (0.25f / FULL_LIGHT);
}

// Mantissas stay where they lie and the exponent is biased as a float's, so each channel is too
// large by a constant that the caller takes out once.
static inline Light unscaled_light(Texel texel) {
    Lanes lanes = (Lanes){0} + (int32_t)texel;
    Lanes mantissas = lanes & (Lanes){511, 511 << 9, 511 << 18};
    Lanes power = (lanes >> 4 & 31 << 23) + (127 << 23);
    return __builtin_convertvector(mantissas, Light) * (Light)power;
}

static inline Light mean_of_hdr(const Texel *upper, const Texel *lower) {
    Light sum = (unscaled_light(upper[0]) + unscaled_light(upper[1])) +
                (unscaled_light(lower[0]) + unscaled_light(lower[1]));
    return sum * ((Light){0x1p-24f, 0x1p-33f, 0x1p-42f} / 4);
}

void halve_rows(const Texel *rows, int count, bool hdr, Light *means) {
    const Texel *lower = rows + 2 * count;
    if (hdr)
        for (int i = 0; i < count; i++)
            means[i] = mean_of_hdr(rows + 2 * i, lower + 2 * i);
    else
        for (int i = 0; i < count; i++)
            means[i] = mean_of_8_bit(rows + 2 * i, lower + 2 * i);
}
