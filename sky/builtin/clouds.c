// Clouds are marched through as a volume: flat-bottomed heaps from the noise, carved by billows.
#include "sky/builtin/clouds.h"

#include <glib.h>

#include "base/parallel.h"
#include "sky/builtin/paint.h"

enum { BILLOW_SIZE = 64, BUBBLE_SIZE = 32, BUBBLES_ACROSS = 4 };

#define CLOUD_BASE 1.5f
#define CLOUD_TOP 2.5f
#define FARTHEST 36.0f
#define CARVING 0.26f // how deep into a heap the billows cut

typedef struct {
    int size; // a power of two; it repeats
    float *cells;
} Volume;

typedef struct {
    const Raster *noise;
    Volume billows;
    Raster dome;
} Weather;

static inline float volume_at(const Volume *volume, Vector place) {
    int size = volume->size;
    place = (place + 64) * (float)size;
    Indices whole = __builtin_convertvector(place, Indices);
    Vector part = place - __builtin_convertvector(whole, Vector);
    Indices strides = {1, size, size * size};
    Indices a = (whole & (size - 1)) * strides, b = ((whole + 1) & (size - 1)) * strides;
    const float *near = volume->cells + a[2], *far = volume->cells + b[2];
    Indices at = {a[0] + a[1], b[0] + a[1], a[0] + b[1], b[0] + b[1]};
    Light plane = light_mix((Light){near[at[0]], near[at[1]], near[at[2]], near[at[3]]},
                            (Light){far[at[0]], far[at[1]], far[at[2]], far[at[3]]}, part[2]);
    Light line = light_mix(plane, (Light){plane[2], plane[3]}, part[1]);
    return line[0] + (line[1] - line[0]) * part[0];
}

static Vector cell_place(int index, int size) {
    int x = index % size, y = index / size % size, z = index / size / size;
    return (Vector){(float)x, (float)y, (float)z} / (float)size;
}

// Worley's noise: the square of the distance to the nearest of some scattered points.
static float bubble_depth(Vector place) {
    float nearest = 1;
    place *= (float)BUBBLES_ACROSS;
    for (int neighbour = 0; neighbour < 27; neighbour++) {
        int cell[3] = {(int)place[0] + neighbour % 3 - 1, (int)place[1] + neighbour / 3 % 3 - 1,
                       (int)place[2] + neighbour / 9 - 1};
        unsigned key = 0;
        for (int axis = 0; axis < 3; axis++)
            key = key * BUBBLES_ACROSS + (unsigned)cell[axis] % BUBBLES_ACROSS;
        Vector offset = {0};
        for (int axis = 0; axis < 3; axis++)
            offset[axis] = (float)cell[axis] + scatter(3 * key + axis) - place[axis];
        nearest = at_most(nearest, dot(offset, offset));
    }
    return nearest;
}

// Bubbles upon bubbles, from 0 to 1.
static Volume billows_new(void) {
    enum { BUBBLE_CELLS = BUBBLE_SIZE * BUBBLE_SIZE * BUBBLE_SIZE };
    enum { BILLOW_CELLS = BILLOW_SIZE * BILLOW_SIZE * BILLOW_SIZE };
    Volume bubbles = {BUBBLE_SIZE, g_new(float, BUBBLE_CELLS)};
    for (int i = 0; i < BUBBLE_CELLS; i++)
        bubbles.cells[i] = bubble_depth(cell_place(i, BUBBLE_SIZE));
    Volume billows = {BILLOW_SIZE, g_new(float, BILLOW_CELLS)};
    for (int i = 0; i < BILLOW_CELLS; i++) {
        Vector place = cell_place(i, BILLOW_SIZE);
        billows.cells[i] = 0.5f * volume_at(&bubbles, place) +
                           0.3f * volume_at(&bubbles, place * 2 + 0.3f) +
                           0.2f * volume_at(&bubbles, place * 5 + 0.6f);
    }
    g_free(bubbles.cells);
    return billows;
}

// How far inside an uncarved heap a place is; below 0 outside.
static inline float heap_depth(const Weather *weather, Vector place) {
    float cover = raster_at(weather->noise, place[0] / 22 + 0.13f, place[2] / 22 + 0.42f)[0];
    float height = place[1] - CLOUD_BASE;
    return cover - 0.03f - (0.1f + 0.3f * height) * height - 1.5f * at_least(0.12f - height, 0);
}

static inline float carve(const Weather *weather, Vector place, float depth) {
    return depth - CARVING * volume_at(&weather->billows, place * 0.8f);
}

typedef struct {
    Vector heading;
    Light air;
    Light *seen;   // the sum so far, in the dome
    float clear;   // how much of what lies further on still shows
    float parting; // how much smaller the clouds are along this ray
    float glare;   // how much more the sun shines through thin cloud
    float distance, end;
    float depth; // in the cloud at that distance
} Ray;

static Ray ray_new(Vector direction, float jitter, Light *seen) {
    float away = angle_from_sun(direction);
    float rise = direction[1] + 0.025f; // as if the layer curved down to the horizon
    *seen = (Light){0};
    return (Ray){
        .heading = {direction[0], rise, direction[2]},
        .air = air_light(direction),
        .seen = seen,
        .clear = 1,
        // They keep off the sun, and thin out overhead, where they would be seen from too close.
        .parting = 0.4f / (1 + 70 * away) + 0.07f * smooth_ramp(0.25f, 0.6f, direction[1]),
        .glare = 1 + 0.8f / (1 + 7 * away),
        .distance = (CLOUD_BASE + 0.004f * jitter) / rise,
        .end = at_most(CLOUD_TOP / rise, FARTHEST),
    };
}

// The light that the cloud where a ray has got to sends back along it.
static inline Light cloud_light(const Weather *weather, const Ray *ray) {
    const Light underside = {0.33f, 0.45f, 0.62f}, crown = {0.52f, 0.62f, 0.78f};
    const Light sunlight = {0.66f, 0.54f, 0.37f};
    Vector place = ray->heading * ray->distance;
    Vector sunward = place + (SUN + (Vector){0, 0.6f}) * 0.07f;
    float beyond = carve(weather, sunward, heap_depth(weather, sunward) - ray->parting);
    float shadow = 21 * at_least(beyond + 0.015f, 0);
    Light light = light_mix(underside, crown, ramp(CLOUD_BASE, CLOUD_BASE + 0.4f, place[1])) +
                  sunlight * (ray->glare / (1 + shadow * (ray->glare + shadow)));
    return light_mix(ray->air, light, square(1 - ray->distance / FARTHEST));
}

// Gathers the light at a ray's depth and moves it on. False once it has nothing more to see.
static inline bool ray_advance(const Weather *weather, Ray *ray) {
    float step = 0.025f + 0.007f * ray->distance;
    if (ray->depth > 0) {
        float thickness = 260 * ray->depth * step, left = ray->clear / square(1 + thickness);
        *ray->seen += cloud_light(weather, ray) * (ray->clear - left);
        ray->clear = left;
    }
    ray->distance += at_least(step, -2.2f * ray->depth);
    if (ray->distance < ray->end && ray->clear > 0.06f)
        return true;
    *ray->seen += ray->air * ray->clear;
    return false;
}

// One ray's steps each wait for the last, so a row's rays take turns and the processor overlaps
// them.
static void march(const Weather *weather, Ray *rays, int count) {
    while (count > 0) {
        for (Ray *ray = rays; ray < rays + count; ray++)
            ray->depth = heap_depth(weather, ray->heading * ray->distance) - ray->parting;
        for (Ray *ray = rays; ray < rays + count; ray++)
            ray->depth = ray->depth > 0 ? carve(weather, ray->heading * ray->distance, ray->depth)
                                        : ray->depth - 0.15f * CARVING;
        for (int i = count - 1; i >= 0; i--)
            if (!ray_advance(weather, &rays[i]))
                rays[i] = rays[--count];
    }
}

static void paint_row(void *context, int row) {
    const Weather *weather = context;
    int size = weather->dome.width, count = 0;
    Ray *rays = g_new(Ray, size);
    for (int column = 0; column < size; column++) {
        float x = texel_middle(column, size) / DOME_REACH, z = texel_middle(row, size) / DOME_REACH;
        float up = 1 - x * x - z * z;
        int cell = row * size + column;
        if (up > -8 / (float)size)
            rays[count++] = ray_new(normalised((Vector){2 * x, at_least(up, 0), 2 * z}),
                                    scatter(cell), &weather->dome.cells[cell]);
    }
    march(weather, rays, count);
    g_free(rays);
}

Raster clouds_paint(int size, const Raster *noise) {
    Weather weather = {noise, billows_new(), raster_new(size, size)};
    parallel_for(size, paint_row, &weather);
    g_free(weather.billows.cells);
    return weather.dome;
}
