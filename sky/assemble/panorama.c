// The cube is drawn in runs of a fixed length, which the compiler vectorises. The angles of one run
// serve all four sides, above and below the horizon, or else both caps. Runs go down a band of
// rows before they go across, so that the texels which they read are still in the cache.
#include "sky/assemble/panorama.h"

#include <glib.h>
#include <string.h>

#include "base/cloned.h"
#include "base/parallel.h"
#include "sky/assemble/curve.h"
#include "sky/assemble/prefilter.h"
#include "sky/assemble/tiles.h"

enum { RUN = 64, BAND = 32, RUNS_AHEAD = 8, PREFETCH_STEP = 8, TEXELS_IN_CACHE_LINE = 16 };

// In turns: to the right of front, and above the horizon.
typedef struct {
    float longitude[RUN], latitude[RUN];
} Angles;

// The two texels of a row that each sample lies between, in the rows above and below it.
typedef struct {
    int above_at[RUN], below_at[RUN]; // where the first of each two is
    Texel above[RUN][2], below[RUN][2];
    float across[RUN], down[RUN]; // the shares of the second texel and of the row below
} Samples;

// atan2(y, x) in turns, to within 3e-7, and without branches.
static inline float angle_of(float y, float x) {
    // Turning back by an eighth brings any tangent to between -1 and 1.
    float t = (fabsf(y) - fabsf(x)) / (fabsf(y) + fabsf(x) + 1e-30f), s = t * t;
    float series = 0.05265332f - 0.0117212f * s;
    series = -0.11643287f + series * s;
    series = 0.19354346f + series * s;
    series = -0.33262347f + series * s;
    series = 0.99997726f + series * s;
    float from_y_axis = 0.125f - t * series * (float)(0.5 / M_PI);
    return copysignf(0.25f - copysignf(from_y_axis, x), y);
}

// Of a run of the front face's row, or else of the up face's.
CLONED_WIDE static void find_angles(bool cap, int size, int left, int row,
                                    Angles *restrict angles) {
    float step = 2.0f / size, down = (row + 0.5f) * step - 1;
    float up = cap ? 1 : -down, ahead = cap ? down : 1;
    for (int i = 0; i < RUN; i++) {
        float right = (left + i + 0.5f) * step - 1, radius = sqrtf(right * right + ahead * ahead);
        angles->longitude[i] = angle_of(right, ahead);
        angles->latitude[i] = angle_of(up + 1e-20f, radius);
    }
}

// Finds the angles in the panorama, after adding `turn` and multiplying latitude by `sign`.
// True if some sample lies between the last column and the first.
CLONED_WIDE static bool locate(const Image *panorama, const Angles *restrict angles, float turn,
                               float sign, Samples *restrict samples) {
    int width = panorama->width, last_row = panorama->height - 1, wraps = 0;
    // A whole turn and a row more keep these positive, so that truncating them rounds down.
    float x_offset = (turn + 1.5f) * width - 0.5f, y_offset = last_row / 2.0f + 1;
    float y_scale = -2 * sign * panorama->height;
    for (int i = 0; i < RUN; i++) {
        float x = angles->longitude[i] * width + x_offset;
        float y = angles->latitude[i] * y_scale + y_offset;
        int column = (int)x, below = (int)y;
        samples->across[i] = x - column;
        samples->down[i] = y - below;
        column -= column >= width ? width : 0;
        column -= column >= width ? width : 0;
        wraps |= column == width - 1;
        samples->above_at[i] = MAX(below - 1, 0) * width + column;
        samples->below_at[i] = MIN(below, last_row) * width + column;
    }
    return wraps;
}

static void gather(const Texel *texels, Samples *samples) {
#pragma GCC unroll 8
    for (int i = 0; i < RUN; i++) {
        memcpy(samples->above[i], texels + samples->above_at[i], 2 * sizeof(Texel));
        memcpy(samples->below[i], texels + samples->below_at[i], 2 * sizeof(Texel));
    }
}

static void gather_round_the_wrap(const Image *panorama, Samples *samples) {
    int width = panorama->width;
    for (int i = 0; i < RUN; i++) {
        int next = samples->above_at[i] % width == width - 1 ? 1 - width : 1;
        for (int side = 0; side < 2; side++) {
            samples->above[i][side] = panorama->texels[samples->above_at[i] + side * next];
            samples->below[i][side] = panorama->texels[samples->below_at[i] + side * next];
        }
    }
}

static inline float mix(float a, float b, float share) {
    return a + (b - a) * share;
}

static inline Texel blend_channel(const Samples *samples, int i, int shift) {
    float above = mix(curve_to_light(samples->above[i][0] >> shift & 255),
                      curve_to_light(samples->above[i][1] >> shift & 255), samples->across[i]);
    float below = mix(curve_to_light(samples->below[i][0] >> shift & 255),
                      curve_to_light(samples->below[i][1] >> shift & 255), samples->across[i]);
    return (Texel)curve_from_light(mix(above, below, samples->down[i])) << shift;
}

CLONED_WIDE static void blend_bytes(const Samples *restrict samples, Texel *restrict run) {
    for (int i = 0; i < RUN; i++)
        run[i] = blend_channel(samples, i, 0) | blend_channel(samples, i, 8) |
                 blend_channel(samples, i, 16) | TEXEL_OPAQUE;
}

static inline float blend_hdr_channel(const Samples *samples, int i, int shift) {
    return mix(mix(texel_hdr_channel(samples->above[i][0], shift),
                   texel_hdr_channel(samples->above[i][1], shift), samples->across[i]),
               mix(texel_hdr_channel(samples->below[i][0], shift),
                   texel_hdr_channel(samples->below[i][1], shift), samples->across[i]),
               samples->down[i]);
}

CLONED_WIDE static void blend_hdr(const Samples *restrict samples, Texel *restrict run) {
    float light[RUN][4];
    for (int i = 0; i < RUN; i++) {
        light[i][0] = blend_hdr_channel(samples, i, 0);
        light[i][1] = blend_hdr_channel(samples, i, 9);
        light[i][2] = blend_hdr_channel(samples, i, 18);
        light[i][3] = 0;
    }
    texels_from_light((float *)light, RUN, true, run);
}

typedef struct {
    Image panorama;
    const Cube *cube;
    int side_bands; // those of the sides' upper halves come before those of the up face
} Resampling;

// A run whose texels have been asked for, and that is drawn a few runs later.
typedef struct {
    Samples samples;
    bool wraps;
    Texel *into;
    int length;
} Run;

// The processor cannot foresee reads along a curve, and would wait for each in turn.
typedef struct {
    const Resampling *job;
    Run runs[RUNS_AHEAD];
    unsigned next;
} Pipeline;

static void finish_run(const Resampling *job, Run *run) {
    if (!run->into)
        return;
    if (run->wraps)
        gather_round_the_wrap(&job->panorama, &run->samples);
    else
        gather(job->panorama.texels, &run->samples);
    Texel whole[RUN], *into = run->length == RUN ? run->into : whole;
    (job->cube->hdr ? blend_hdr : blend_bytes)(&run->samples, into);
    if (run->length < RUN)
        memcpy(run->into, whole, run->length * sizeof(Texel));
}

static void queue_run(Pipeline *pipeline, const Angles *angles, float turn, float sign, Face face,
                      int left, int row) {
    const Resampling *job = pipeline->job;
    Run *run = &pipeline->runs[pipeline->next++ % RUNS_AHEAD];
    finish_run(job, run);
    run->wraps = locate(&job->panorama, angles, turn, sign, &run->samples);
    run->into = cube_face(job->cube, face).texels + (size_t)row * job->cube->size + left;
    run->length = MIN(RUN, job->cube->size - left);
    for (int i = 0; i < RUN; i += PREFETCH_STEP) {
        __builtin_prefetch(job->panorama.texels + run->samples.above_at[i]);
        __builtin_prefetch(job->panorama.texels + run->samples.below_at[i]);
    }
    for (int i = 0; i < RUN; i += TEXELS_IN_CACHE_LINE)
        __builtin_prefetch(run->into + i, 1);
}

// Draws a band of the upper half of the sky, and its reflection in the horizon.
static void draw_band(void *context, int band) {
    const Resampling *job = context;
    bool cap = band >= job->side_bands;
    int size = job->cube->size, top = (cap ? band - job->side_bands : band) * BAND;
    int rows = MIN(BAND, (cap ? size : (size + 1) / 2) - top);
    Angles angles[BAND];
    Pipeline pipeline = {.job = job};
    for (int left = 0; left < size; left += RUN) {
        for (int i = 0; i < rows; i++)
            find_angles(cap, size, left, top + i, &angles[i]);
        for (int side = 0; side < (cap ? 1 : 4); side++) {
            Face upper = cap ? FACE_UP : side_faces[side], lower = cap ? FACE_DOWN : upper;
            for (int i = 0; i < rows; i++)
                queue_run(&pipeline, &angles[i], side / 4.0f, 1, upper, left, top + i);
            for (int i = 0; i < rows; i++)
                queue_run(&pipeline, &angles[i], side / 4.0f, -1, lower, left, size - 1 - top - i);
        }
    }
    for (int i = 0; i < RUNS_AHEAD; i++)
        finish_run(job, &pipeline.runs[(pipeline.next + i) % RUNS_AHEAD]);
}

static int bands_in(int rows) {
    return (rows + BAND - 1) / BAND;
}

bool panorama_to_cube(const Image *panorama, const Cube *cube, Error *error) {
    Resampling job = {*panorama, cube, bands_in((cube->size + 1) / 2)};
    if ((int64_t)panorama->width * panorama->height > INT_MAX || !prefilter_panorama(&job.panorama))
        return fail(error, ERROR_TOO_LARGE, NULL, "the panorama is too large to resample");
    parallel_for(job.side_bands + bands_in(cube->size), draw_band, &job);
    return true;
}

size_t panorama_working_bytes(int width) {
    return prefilter_working_bytes(width);
}
