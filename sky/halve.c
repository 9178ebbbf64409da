#include "sky/halve.h"

#include <math.h>

// Light is summed in fixed point, with all three channels in one word. A field holds the sum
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

static inline Light mean_of_block(const Texel *upper, const Texel *lower) {
    uint64_t sum =
        fields_of(upper) + fields_of(upper + 1) + fields_of(lower) + fields_of(lower + 1);
    Lanes channels = {(int32_t)sum, (int32_t)(sum >> FIELD_BITS), (int32_t)(sum >> 2 * FIELD_BITS)};
    return __builtin_convertvector(channels & FIELD, Light) * (0.25f / FULL_LIGHT);
}

void halve_8_bit_rows(const Texel *rows, int count, Light *means) {
    for (int i = 0; i < count; i++)
        means[i] = mean_of_block(rows + 2 * i, rows + 2 * (count + i));
}
