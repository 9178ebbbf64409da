#include "sky/assemble/prefilter.h"

#include <glib.h>
#include <stdatomic.h>
#include <string.h>

#include "base/cloned.h"
#include "base/parallel.h"
#include "sky/assemble/curve.h"

enum { CHANNELS = 4, BLOCK = 64 }; // loops of a fixed BLOCK floats are the ones that vectorise

// Below this width, in texels, bilinear sampling is smoothing enough.
static const double LEAST_BLUR = 1.4;

// A row of light has room for half of itself on each side, for wrapping round.
static size_t row_floats(int width) {
    return (size_t)2 * width * CHANNELS + BLOCK;
}

size_t prefilter_working_bytes(int width) {
    return parallel_width() * 2 * row_floats(width) * sizeof(float);
}

CLONED_WIDE static void bytes_to_light(const uint8_t *restrict bytes, size_t count,
                                       float *restrict light) {
    size_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            light[at + i] = curve_to_light(bytes[at + i]);
    for (; at < count; at++)
        light[at] = curve_to_light(bytes[at]);
}

CLONED_WIDE static void bytes_from_light(const float *restrict light, size_t count,
                                         uint8_t *restrict bytes) {
    size_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            bytes[at + i] = (uint8_t)curve_from_light(light[at + i]);
    for (; at < count; at++)
        bytes[at] = (uint8_t)curve_from_light(light[at]);
}

static void read_row(const Image *image, size_t y, float *light) {
    const Texel *row = image->texels + y * image->width;
    if (image->hdr)
        texels_to_light(row, image->width, true, light);
    else
        bytes_to_light((const uint8_t *)row, (size_t)image->width * CHANNELS, light);
}

static void write_row(const Image *image, size_t y, const float *light) {
    Texel *row = image->texels + y * image->width;
    if (image->hdr)
        texels_from_light(light, image->width, true, row);
    else
        bytes_from_light(light, (size_t)image->width * CHANNELS, (uint8_t *)row);
}

// Gives `share` of each value to the one `reach` before it and to the one after, round the row.
CLONED_WIDE static void spread(float *restrict from, size_t count, size_t reach, float share,
                               float *restrict to) {
    memcpy(from - reach, from + count - reach, reach * sizeof(float));
    memcpy(from + count, from, reach * sizeof(float));
    const float *before = from - reach, *after = from + reach;
    for (size_t at = 0; at < count; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            to[at + i] = (1 - 2 * share) * from[at + i] + share * (before[at + i] + after[at + i]);
}

// A tent `blur` texels to each side. Spreading a quarter over 1, 2, 4... texels doubles a tent's
// width each time, and a last, smaller share makes up the variance that is still wanted.
static void blur_row(const Image *image, int y, double blur, float *rows) {
    size_t margin = (size_t)image->width / 2 * CHANNELS;
    float *from = rows + margin, *to = from + row_floats(image->width);
    read_row(image, y, from);
    for (size_t reach = 1; reach < blur && reach <= (size_t)image->width / 2; reach *= 2) {
        double share = (blur * blur / (double)(reach * reach) - 1) / 12;
        spread(from, (size_t)image->width * CHANNELS, reach * CHANNELS, MIN(share, 0.25), to);
        float *done = to;
        to = from;
        from = done;
    }
    write_row(image, y, from);
}

typedef struct {
    const Image *image;
    float *rows;         // two for each thread
    atomic_int next_row; // counted from both poles
} Blurring;

// Where a row is at an angle from the pole, a cap's texel covers its cotangent times as many of the
// row's texels as it covers rows.
static void blur_rows(void *context, int thread) {
    Blurring *blurring = context;
    const Image *image = blurring->image;
    float *rows = blurring->rows + thread * 2 * row_floats(image->width);
    for (;;) {
        int y = blurring->next_row++;
        double blur = 1 / tan(M_PI * (y + 0.5) / image->height);
        if (y >= image->height / 2 || blur < LEAST_BLUR)
            return;
        blur_row(image, y, blur, rows);
        blur_row(image, image->height - 1 - y, blur, rows);
    }
}

// Each new row is the mean of the old ones that it covers, none of which is above it.
static void squash(Image *image, int height, float *rows) {
    size_t count = (size_t)image->width * CHANNELS;
    float *sum = rows, *row = rows + count;
    double span = (double)image->height / height;
    for (int y = 0; y < height; y++) {
        memset(sum, 0, count * sizeof(float));
        double top = y * span, bottom = MIN(top + span, image->height);
        for (int old = (int)top; old < bottom; old++) {
            float share = (MIN(old + 1, bottom) - MAX(old, top)) / span;
            read_row(image, old, row);
            for (size_t i = 0; i < count; i++)
                sum[i] += share * row[i];
        }
        write_row(image, y, sum);
    }
    image->height = height;
}

bool prefilter_panorama(Image *panorama) {
    g_autofree float *rows = g_try_malloc0(prefilter_working_bytes(panorama->width));
    if (!rows)
        return false;
    int wanted_height = (panorama->width + 1) / 2;
    if (panorama->height > LEAST_BLUR * wanted_height)
        squash(panorama, wanted_height, rows);
    Blurring blurring = {.image = panorama, .rows = rows};
    parallel_for(parallel_width(), blur_rows, &blurring);
    return true;
}
