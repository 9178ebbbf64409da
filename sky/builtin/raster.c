#include "sky/builtin/raster.h"

#include <glib.h>

#include "sky/shaping.h"

Raster raster_new(int width, int height) {
    return (Raster){width, height, g_new0(Light, (size_t)width * height)};
}

// Perlin's gradient noise, with a random slope at each corner of a lattice.
static void add_octave(Raster *raster, int waves, float strength) {
    typedef struct {
        Light across, down;
    } Slope;
    g_autofree Slope *slopes = g_new0(Slope, (size_t)waves * waves);
    for (int i = 0; i < waves * waves * 4; i++) {
        slopes[i / 4].across[i % 4] = 2 * scatter(waves * 1000003u + 2 * i) - 1;
        slopes[i / 4].down[i % 4] = 2 * scatter(waves * 1000003u + 2 * i + 1) - 1;
    }
    int size = raster->width, span = size / waves;
    for (int i = 0; i < waves * waves; i++) {
        int left = i % waves, top = i / waves, right = (left + 1) % waves;
        const Slope *upper = slopes + top * waves, *lower = slopes + (top + 1) % waves * waves;
        for (int row = 0; row < span; row++) {
            Light *cells = raster->cells + (top * span + row) * size + left * span;
            for (int column = 0; column < span; column++) {
                float x = ((float)column + 0.5f) / (float)span,
                      y = ((float)row + 0.5f) / (float)span;
                float across = smooth_ramp(0, 1, x);
                Light above =
                    light_mix(upper[left].across * x + upper[left].down * y,
                              upper[right].across * (x - 1) + upper[right].down * y, across);
                Light below =
                    light_mix(lower[left].across * x + lower[left].down * (y - 1),
                              lower[right].across * (x - 1) + lower[right].down * (y - 1), across);
                cells[column] += light_mix(above, below, smooth_ramp(0, 1, y)) * strength;
            }
        }
    }
}

Raster raster_noise(int size, int waves, float roughness) {
    Raster raster = raster_new(size, size);
    for (float strength = 1; waves <= size / 2; waves *= 2) {
        add_octave(&raster, waves, strength);
        strength *= roughness;
    }
    return raster;
}
