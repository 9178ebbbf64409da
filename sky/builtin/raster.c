#include "sky/builtin/raster.h"

#include <glib.h>

#include "sky/shaping.h"

Raster raster_new(int width, int height) {
    return (Raster){width, height, g_new0(Light, (size_t)width * height)};
}

typedef struct {
    Light across, down;
} Slope;

// The noise along one side of a lattice square, `y` below that side.
static inline Light between(const Slope *left, const Slope *right, float x, float y) {
    return light_mix(left->across * x + left->down * y, right->across * (x - 1) + right->down * y,
                     smooth_ramp(0, 1, x));
}

// Perlin's gradient noise, with a random slope at each corner of a lattice.
static void add_octave(Raster *raster, int waves, float strength) {
    Slope *slopes = g_new0(Slope, (size_t)waves * waves);
    for (int i = 0; i < waves * waves * 4; i++) {
        slopes[i / 4].across[i % 4] = 2 * scatter(waves * 1000003u + 2 * i) - 1;
        slopes[i / 4].down[i % 4] = 2 * scatter(waves * 1000003u + 2 * i + 1) - 1;
    }
    int size = raster->width;
    float scale = (float)waves / (float)size;
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            float x = ((float)column + 0.5f) * scale, y = ((float)row + 0.5f) * scale;
            int left = (int)x, right = (left + 1) & (waves - 1), top = (int)y;
            const Slope *upper = slopes + top * waves,
                        *lower = slopes + ((top + 1) & (waves - 1)) * waves;
            x -= (float)left;
            y -= (float)top;
            raster->cells[row * size + column] +=
                strength * light_mix(between(upper + left, upper + right, x, y),
                                     between(lower + left, lower + right, x, y - 1),
                                     smooth_ramp(0, 1, y));
        }
    g_free(slopes);
}

Raster raster_noise(int size, int waves, float roughness) {
    Raster raster = raster_new(size, size);
    for (float strength = 1; waves <= size / 2; waves *= 2) {
        add_octave(&raster, waves, strength);
        strength *= roughness;
    }
    return raster;
}
