#include "sky/assemble/repair.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "sky/assemble/tiles.h"

enum { CHANNELS = 4, WORKING_ROWS = 3, RUN = 256 };

bool repair_is_half_height(int width, int height) {
    return width == 2 * height;
}

// The two old texels that a new one's centre lies between.
typedef struct {
    int before, after;
    float share; // of `after`
} Between;

static Between locate(int index, int new_size, int old_size) {
    float at = CLAMP((index + 0.5f) * old_size / new_size - 0.5f, 0, old_size - 1);
    return (Between){(int)at, MIN((int)at + 1, old_size - 1), at - (int)at};
}

size_t repair_working_bytes(int face_size) {
    return (size_t)WORKING_ROWS * face_size * CHANNELS * sizeof(float);
}

bool repair_enlarge(const Image *small, const Image *face) {
    size_t size = face->width, width = small->width;
    float *above = g_try_malloc(repair_working_bytes(face->width));
    if (!above)
        return false;
    float *below = above + size * CHANNELS, *row = below + size * CHANNELS;
    size_t height = repair_is_half_height(small->width, small->height) ? (size + 1) / 2 : size;
    for (size_t y = 0; y < height; y++) {
        Between rows = locate(y, height, small->height);
        texels_to_light(small->texels + rows.before * width, width, small->hdr, above);
        texels_to_light(small->texels + rows.after * width, width, small->hdr, below);
        for (size_t i = 0; i < width * CHANNELS; i++)
            above[i] += (below[i] - above[i]) * rows.share;
        for (size_t x = 0; x < size; x++) {
            Between columns = locate(x, size, width);
            const float *left = above + columns.before * CHANNELS;
            const float *right = above + columns.after * CHANNELS;
            for (int c = 0; c < CHANNELS; c++)
                row[x * CHANNELS + c] = left[c] + (right[c] - left[c]) * columns.share;
        }
        texels_from_light(row, size, face->hdr, face->texels + y * size);
    }
    for (size_t y = height; y < size; y++)
        memcpy(face->texels + y * size, face->texels + (height - 1) * size, size * sizeof(Texel));
    g_free(above);
    return true;
}

void repair_make_hdr(const Image *face) {
    size_t count = (size_t)face->width * face->height;
    float light[RUN * CHANNELS];
    for (size_t at = 0; at < count; at += RUN) {
        texels_to_light(face->texels + at, MIN(RUN, count - at), false, light);
        texels_from_light(light, MIN(RUN, count - at), true, face->texels + at);
    }
}

void repair_fill_down(const Cube *cube) {
    size_t size = cube->size;
    double sum[CHANNELS] = {0};
    float light[CHANNELS];
    for (int side = 0; side < 4; side++) {
        const Texel *bottom = cube_face(cube, side_faces[side]).texels + (size - 1) * size;
        for (size_t x = 0; x < size; x++) {
            texels_to_light(bottom + x, 1, cube->hdr, light);
            for (int c = 0; c < CHANNELS; c++)
                sum[c] += light[c];
        }
    }
    for (int c = 0; c < CHANNELS; c++)
        light[c] = sum[c] / (4.0 * size);
    Texel mean, *down = cube_face(cube, FACE_DOWN).texels;
    texels_from_light(light, 1, cube->hdr, &mean);
    for (size_t i = 0; i < size * size; i++)
        down[i] = mean;
}
