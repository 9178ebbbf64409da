// What is above the water is painted once, into layers, and then seen twice: directly, and
// mirrored in the ripples.
#include "sky/builtin/daylight.h"

#include <glib.h>

#include "sky/builtin/clouds.h"
#include "sky/builtin/hills.h"
#include "sky/builtin/paint.h"

typedef struct {
    Raster ripples, dome, hills;
} Scene;

// Turns a downward direction into the one that the water mirrors. Its spare lane is how much is
// mirrored, the rest being the water's own colour.
static inline Vector off_the_water(const Raster *noise, Vector direction) {
    float dip = -direction[1], reach = 1 / (dip + 0.01f);
    float u = direction[0] * reach, v = direction[2] * reach;
    // Ripples fade where they would be finer than a texel.
    Light ripple =
        raster_at(noise, 0.085f * u - 0.02f * v, 0.17f * v + 0.03f * u) * ramp(0.01f, 0.45f, dip);
    Vector normal = {0.06f * ripple[0], 1, 0.11f * ripple[1]};
    float facing = -dot(direction, normal), grazing = 1 - ramp(0, 1, facing);
    Vector mirrored = direction + normal * (2 * facing);
    return (Vector){mirrored[0], fabsf(mirrored[1]), mirrored[2],
                    0.14f + 0.62f * grazing * square(grazing) + 0.05f * ripple[2]};
}

static inline Light above_water(const Scene *scene, Vector direction) {
    Light light = clouds_towards(&scene->dome, direction);
    if (direction[1] >= HILLS_SLOPE)
        return light;
    Light land = hills_towards(&scene->hills, direction);
    return land + light * (1 - land[3]);
}

// In short loops, whose rounds the processor can overlap. The row holds directions, then light.
static void shade_row(const void *context, Face face, float down, int size, Light *row) {
    const Scene *scene = context;
    const Light deep = {0.004f, 0.095f, 0.19f}, wet = {0.88f, 0.97f, 1};
    Vector middle = {0}, edge = {0};
    face_direction(face, 0, down, (float *)&middle);
    face_direction(face, 1, down, (float *)&edge);
    for (int x = 0; x < size; x++)
        row[x] = normalised(light_mix(middle, edge, texel_middle(x, size)));
    if (middle[1] >= 0) {
        for (int x = 0; x < size; x++)
            row[x] = above_water(scene, row[x]);
        return;
    }
    for (int x = 0; x < size; x++)
        row[x] = off_the_water(&scene->ripples, row[x]);
    for (int x = 0; x < size; x++)
        row[x] = light_mix(deep, above_water(scene, row[x]) * wet, row[x][3]);
}

void daylight_paint(const Cube *cube) {
    int size = 1 << g_bit_storage(MAX(cube->size, 64) - 1);
    Raster noise = raster_noise(512, 8, 0.5f);
    Scene scene = {raster_noise(256, 16, 0.65f), clouds_paint(size, &noise),
                   hills_paint(4 * size, &noise)};
    paint_cube(cube, shade_row, &scene);
    g_free(noise.cells);
    g_free(scene.ripples.cells);
    g_free(scene.dome.cells);
    g_free(scene.hills.cells);
}
