// Clouds are marched through as a volume: flat-bottomed heaps from the noise, carved by billows.
#include "sky/builtin/clouds.h"

#include <glib.h>

#include "base/parallel.h"

enum { BILLOW_SIZE = 64, BUBBLE_SIZE = 32, BUBBLES_ACROSS = 4 };

#define CLOUD_BASE 1.5f
#define CLOUD_TOP 2.9f
#define FARTHEST 45.0f
#define CARVING 0.2f // how deep into a heap the billows cut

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
    typedef int Indices __attribute__((vector_size(16)));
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
    float cover =
        raster_at(weather->noise, place[0] / 30 + 0.13f, place[2] / 30 + 0.42f)[0] - 0.07f;
    float height = place[1] - CLOUD_BASE;
    return cover - 0.22f * height * height - 0.1f * height - 1.5f * at_least(0.12f - height, 0);
}

static inline float carve(const Weather *weather, Vector place, float depth) {
    return depth - CARVING * volume_at(&weather->billows, place * 0.55f);
}

// The light that a place in a cloud sends to the eye.
static Light cloud_light(const Weather *weather, Vector place, float depth, Light sunlight) {
    const Light underside = {0.30f, 0.38f, 0.52f}, crown = {0.50f, 0.59f, 0.74f};
    Vector near = place + (SUN + (Vector){0, 0.5f}) * 0.08f,
           far = place + (SUN + (Vector){0, 0.5f}) * 0.3f;
    float shadow = 14 * at_least(carve(weather, near, heap_depth(weather, near)), 0) +
                   7 * at_least(heap_depth(weather, far) - 0.35f * CARVING, 0) + 2 * depth;
    return light_mix(underside, crown, ramp(CLOUD_BASE, CLOUD_BASE + 0.5f, place[1])) +
           sunlight / (1 + shadow + shadow * shadow);
}

static Light march(const Weather *weather, Vector direction, float jitter) {
    Light air = air_light(direction), sum = {0};
    float away = angle_from_sun(direction), clear = 1;
    Light sunlight = (Light){0.62f, 0.52f, 0.38f} * (1 + 0.5f / (1 + 20 * away));
    // The clouds part around the sun, and thin out overhead, where they would be seen too close.
    float parting = 0.3f / (1 + 90 * away) + 0.1f * smooth_ramp(0.4f, 0.9f, direction[1]);
    float rise = direction[1] + 0.025f; // as if the layer curved down to the horizon
    float distance = CLOUD_BASE / rise, end = at_most(CLOUD_TOP / rise, FARTHEST);
    Vector ray = {direction[0], rise, direction[2]};
    distance *= 1 + 0.002f * jitter;
    while (distance < end && clear > 0.02f) {
        Vector place = ray * distance;
        float step = 0.015f + 0.004f * distance, depth = heap_depth(weather, place) - parting;
        if (depth > 0)
            depth = carve(weather, place, depth);
        else
            depth -= 0.1f * CARVING;
        if (depth > 0) {
            float thickness = 350 * depth * step, caught = clear * thickness / (1 + thickness);
            float haze = 1 - square(1 - distance / FARTHEST);
            sum += light_mix(cloud_light(weather, place, depth, sunlight), air, haze) * caught;
            clear -= caught;
        }
        distance += at_least(step, -1.6f * depth);
    }
    sum += air * clear;
    sum[3] = clear;
    return sum;
}

static void paint_row(void *context, int row) {
    const Weather *weather = context;
    int size = weather->dome.width;
    for (int column = 0; column < size; column++) {
        float x = (((float)column + 0.5f) / (float)size - 0.5f) / DOME_RADIUS;
        float z = (((float)row + 0.5f) / (float)size - 0.5f) / DOME_RADIUS;
        Vector direction = normalised((Vector){2 * x, at_least(1 - x * x - z * z, 0), 2 * z});
        weather->dome.cells[row * size + column] =
            march(weather, direction, scatter(row * size + column));
    }
}

Raster clouds_paint(int size, const Raster *noise) {
    Weather weather = {noise, billows_new(), raster_new(size, size)};
    parallel_for(size, paint_row, &weather);
    g_free(weather.billows.cells);
    return weather.dome;
}
