#include "sky/look/survey.h"

#include <glib.h>

#include "sky/levels.h"
#include "sky/shaping.h"

// Taps along each side of a cell, and a level coarse enough that no texel falls between them: the
// sun may be just one.
enum { TAPS = 3, LARGEST_FACE = 51, TAPS_AROUND = TAPS * SURVEY_COLUMNS };

static Texel texel_towards(const Cube *cube, const float direction[3]) {
    float across, down, half = (float)cube->size / 2;
    Face face = face_locate(direction, &across, &down);
    int x = MIN((int)((across + 1) * half), cube->size - 1);
    int y = MIN((int)((down + 1) * half), cube->size - 1);
    return cube->texels[(face * cube->size + y) * cube->size + x];
}

static float tap_offset(int tap) {
    return ((float)tap - (TAPS - 1) / 2.0f) * CELL_DEGREES / TAPS;
}

static void add_ring(const Cube *cube, float elevation, const float *east, const float *north,
                     Light cells[SURVEY_COLUMNS]) {
    float up = sinf(elevation * DEGREES), out = cosf(elevation * DEGREES);
    Texel texels[TAPS_AROUND];
    Light light[TAPS_AROUND];
    for (int i = 0; i < TAPS_AROUND; i++)
        texels[i] = texel_towards(cube, (float[]){east[i] * out, up, -north[i] * out});
    texels_to_light(texels, TAPS_AROUND, cube->hdr, (float *)light);
    for (int i = 0; i < TAPS_AROUND; i++)
        cells[i / TAPS] += light[i] * (1.0f / (TAPS * TAPS));
}

void survey_take(const Cube *top, Survey *survey) {
    int level = 0;
    while (level_size(top->size, level) > LARGEST_FACE)
        level++;
    Cube cube = chain_level(top, level);
    float east[TAPS_AROUND], north[TAPS_AROUND];
    for (int i = 0; i < TAPS_AROUND; i++) {
        east[i] = sinf(tap_offset(i) * DEGREES);
        north[i] = cosf(tap_offset(i) * DEGREES);
    }
    *survey = (Survey){0};
    for (int row = 0; row < SURVEY_ROWS; row++) {
        float elevation = survey_elevation(row);
        survey->area[row] =
            cosf(elevation * DEGREES) * sinf(CELL_DEGREES * DEGREES / 2) / SURVEY_COLUMNS;
        for (int tap = 0; tap < TAPS; tap++)
            add_ring(&cube, elevation + tap_offset(tap), east, north, survey->light[row]);
    }
}
