// Each column walks outward over a height field, and fills in what rises above all nearer land.
#include "sky/builtin/hills.h"

#include <glib.h>

#include "base/parallel.h"
#include "sky/builtin/paint.h"

#define NEAREST 2.5f
#define FARTHEST 20.0f
#define STRIDE 1.008f

typedef struct {
    const Raster *noise;
    Raster band;
} Land;

// Ridges are where a noise crosses zero. They grow with distance from the shore.
static inline float height_at(const Raster *noise, Vector place) {
    float u = place[0] / 60, v = place[2] / 60, distance = sqrtf(dot(place, place));
    Light broad = raster_at(noise, u + 0.3f, v + 0.1f);
    Light fine = raster_at(noise, 2.1f * u + 1.3f * v, 2.1f * v - 1.3f * u);
    float ridges = 0.58f - fabsf(broad[1]) - 0.27f * fabsf(fine[2]) + 0.5f * broad[3];
    float reach = smooth_ramp(NEAREST - 2, 17, distance + 7 * broad[2]);
    return 4.2f * reach * ridges * fabsf(ridges) * ramp(NEAREST, NEAREST + 1, distance) - 0.04f;
}

static Light land_light(const Raster *noise, Vector place, float height) {
    const Light forest = {0.045f, 0.10f, 0.035f}, meadow = {0.17f, 0.24f, 0.06f};
    const Light rock = {0.15f, 0.155f, 0.15f}, snow = {0.85f, 0.85f, 0.85f};
    const Light sunlight = {1.45f, 1.25f, 0.95f}, skylight = {0.30f, 0.42f, 0.62f};
    const float nudge = 0.04f;
    Vector normal = normalised((Vector){height - height_at(noise, place + (Vector){nudge}), nudge,
                                        height - height_at(noise, place + (Vector){0, 0, nudge})});
    Light patch = raster_at(noise, place[0] / 7, place[2] / 7);
    float altitude = height + 0.35f * patch[0];
    Light ground = light_mix(forest, meadow, smooth_ramp(0, 0.2f, patch[1]));
    ground *= 0.9f + 0.9f * raster_at(noise, place[0], place[2])[2];
    ground = light_mix(ground, rock, smooth_ramp(0.5f, 0.9f, altitude));
    ground = light_mix(ground, snow, smooth_ramp(1.6f, 1.72f, altitude + 0.6f * normal[1]));
    return ground * (skylight + sunlight * at_least(dot(normal, SUN), 0));
}

static Light through_haze(Light light, Light horizon, float distance, float height) {
    const Light blue = {0.22f, 0.38f, 0.66f};
    float low = 1 / (1 + 4 * height), depth = distance * (0.035f + 0.04f * low);
    return light_mix(light, light_mix(blue, horizon, 0.15f + 0.5f * low * distance / FARTHEST),
                     1 - expf(-depth));
}

static void paint_column(void *context, int column) {
    const Land *land = context;
    const Raster *band = &land->band;
    float quarters = 2 * texel_middle(column, band->width), filled = 0;
    float back = 1 - fabsf(quarters), across = copysignf(1 - fabsf(back), -quarters);
    Vector outward = normalised((Vector){across, 0, back});
    Light horizon = air_light(outward);
    for (float distance = NEAREST; distance < FARTHEST;) {
        float height = height_at(land->noise, outward * distance);
        float top = at_most(height / distance / HILLS_SLOPE, 1) * (float)band->height;
        if (top > filled) {
            Light light = land_light(land->noise, outward * distance, height);
            light = through_haze(light, horizon, distance, height);
            light[3] = 1;
            for (int row = (int)filled; (float)row < top; row++)
                band->cells[row * band->width + column] +=
                    light * (at_most(top, (float)row + 1) - at_least(filled, (float)row));
            filled = top;
        }
        distance *= STRIDE;
    }
}

Raster hills_paint(int width, const Raster *noise) {
    Land land = {noise, raster_new(width, width / 32)};
    parallel_for(width, paint_column, &land);
    return land.band;
}
