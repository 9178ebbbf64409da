// What is above the water is painted once, into layers, and then seen twice: directly, and
// mirrored in the ripples.
#include "sky/builtin/daylight.h"

#include <glib.h>

#include "sky/builtin/clouds.h"
#include "sky/builtin/hills.h"
#include "sky/builtin/paint.h"

typedef struct {
    Raster noise, dome, hills;
} Scene;

static inline Light above_water(const Scene *scene, Vector direction, float sun_strength) {
    Light sky = clouds_towards(&scene->dome, direction);
    float sun = sun_strength * sky[3] / square(1 + 2600 * angle_from_sun(direction));
    Light land = hills_towards(&scene->hills, direction);
    return land + (sky + (Light){1, 0.92f, 0.72f} * sun) * (1 - land[3]);
}

static Light water(const Scene *scene, Vector direction) {
    const Light deep = {0.006f, 0.065f, 0.125f};
    float dip = -direction[1], u = direction[0] / (dip + 0.01f), v = direction[2] / (dip + 0.01f);
    // Ripples fade where they would be finer than a texel.
    Light ripple =
        raster_at(&scene->noise, 0.021f * u + 0.004f * v, 0.034f * v) * ramp(0, 0.12f, dip) * 0.6f +
        raster_at(&scene->noise, 0.17f * u - 0.05f * v, 0.29f * v + 0.07f * u) *
            ramp(0.03f, 0.3f, dip);
    Vector normal = {0.05f * ripple[0], 1, 0.075f * ripple[1]};
    float facing = -dot(direction, normal);
    Vector mirrored = direction + normal * (2 * facing);
    mirrored[1] = fabsf(mirrored[1]);
    float grazing = 1 - ramp(0, 1, facing), shine = 0.12f + 0.74f * grazing * square(grazing);
    Light reflection = above_water(scene, normalised(mirrored), 8);
    return light_mix(deep, reflection * (Light){0.86f, 0.96f, 1}, shine);
}

static Light shade(const void *scene, Face face, float across, float down) {
    float towards[3];
    face_direction(face, across, down, towards);
    Vector direction = normalised((Vector){towards[0], towards[1], towards[2]});
    return direction[1] >= 0 ? above_water(scene, direction, 3) : water(scene, direction);
}

void daylight_paint(const Cube *cube) {
    int size = 1 << g_bit_storage(MAX(cube->size, 64) - 1);
    Scene scene = {.noise = raster_noise(512, 8, 0.5f)};
    scene.dome = clouds_paint(size, &scene.noise);
    scene.hills = hills_paint(4 * size, &scene.noise);
    paint_cube(cube, shade, &scene);
    g_free(scene.noise.cells);
    g_free(scene.dome.cells);
    g_free(scene.hills.cells);
}
