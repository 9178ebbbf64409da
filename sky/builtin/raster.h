// A picture in floats that repeats in both directions, for the painted sky's noise and layers.
#pragma once

#include "sky/light.h"

typedef struct {
    int width, height; // powers of two
    Light *cells;      // for g_free()
} Raster;

// All zero.
Raster raster_new(int width, int height);

// Blends the four nearest cells. The raster spans 0 to 1.
static inline Light raster_at(const Raster *raster, float u, float v) {
    int width = raster->width, height = raster->height;
    float x = u * (float)width - 0.5f, y = v * (float)height - 0.5f;
    int left = (int)x - (x < 0), top = (int)y - (y < 0);
    const Light *upper = raster->cells + (top & (height - 1)) * width;
    const Light *lower = raster->cells + ((top + 1) & (height - 1)) * width;
    int a = left & (width - 1), b = (left + 1) & (width - 1);
    return light_mix(light_mix(upper[a], upper[b], x - (float)left),
                     light_mix(lower[a], lower[b], x - (float)left), y - (float)top);
}

// Four unrelated fractal noises, mostly within -0.5 to 0.5. The coarsest octave has `waves` across
// the raster, and each next one is `roughness` times as strong.
Raster raster_noise(int size, int waves, float roughness);

// A number from 0 to 1 that depends only on `key`.
static inline float scatter(unsigned key) {
    key = (key ^ key >> 16) * 0x7FEB352Du;
    key = (key ^ key >> 15) * 0x846CA68Bu;
    return (float)((key ^ key >> 16) >> 8) / (1 << 24);
}
