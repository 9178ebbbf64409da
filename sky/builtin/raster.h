// A picture in floats that repeats in both directions, for the painted sky's noise and layers.
#pragma once

#include "sky/light.h"

typedef struct {
    int width, height; // powers of two
    Light *cells;      // for g_free()
} Raster;

// All zero.
Raster raster_new(int width, int height);

typedef int Indices __attribute__((vector_size(16)));

// Blends the four nearest cells. The raster spans 0 to 1.
static inline Light raster_at(const Raster *raster, float u, float v) {
    Indices size = {raster->width, raster->height, raster->width, raster->height};
    Light place = (Light){u, v, u, v} * __builtin_convertvector(size, Light) - 0.5f;
    Indices whole = __builtin_convertvector(place, Indices) + (place < 0);
    Light part = place - __builtin_convertvector(whole, Light);
    Indices at = (whole + (Indices){0, 0, 1, 1}) & (size - 1);
    const Light *upper = raster->cells + at[1] * size[0], *lower = raster->cells + at[3] * size[0];
    return light_mix(light_mix(upper[at[0]], upper[at[2]], part[0]),
                     light_mix(lower[at[0]], lower[at[2]], part[0]), part[1]);
}

// Four unrelated fractal noises, mostly within -0.5 to 0.5. The coarsest octave has `waves`, a
// power of two, across the raster, and each next one is `roughness` times as strong.
Raster raster_noise(int size, int waves, float roughness);

// A number from 0 to 1 that depends only on `key`.
static inline float scatter(unsigned key) {
    key = (key ^ key >> 16) * 0x7FEB352Du;
    key = (key ^ key >> 15) * 0x846CA68Bu;
    return (float)((key ^ key >> 16) >> 8) / (1 << 24);
}
