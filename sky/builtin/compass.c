#include "sky/builtin/compass.h"

#include <glib.h>
#include <string.h>

#include "sky/builtin/paint.h"
#include "sky/shaping.h"

// Letters are pen strokes on a grid 4 wide and 6 high. Each point is two digits, across and down,
// and a space lifts the pen.
enum { GLYPH_WIDTH = 4, GLYPH_HEIGHT = 6, GLYPH_PITCH = 6 };
#define PEN_RADIUS 0.45f

static const char *const glyphs[128] = {
    ['+'] = "0343 2125",
    ['-'] = "0343",
    ['a'] = "062046 1434",
    ['b'] = "033342413000063645443303",
    ['c'] = "4130100105163645",
    ['d'] = "00304145360600",
    ['e'] = "40000646 0333",
    ['f'] = "400006 0333",
    ['g'] = "41301001051636454323",
    ['h'] = "0006 4046 0343",
    ['i'] = "1030 2026 1636",
    ['k'] = "0006 4004 1346",
    ['l'] = "000646",
    ['n'] = "06004640",
    ['o'] = "103041453616050110",
    ['p'] = "06003041423303",
    ['r'] = "06003041423303 2346",
    ['t'] = "0040 2026",
    ['u'] = "000516364540",
    ['w'] = "0016223640",
    ['x'] = "0046 4006",
    ['y'] = "002340 2326",
    ['z'] = "00400646",
};

// Red, green and blue for the positive axes, as editors draw them, and their opposites.
static const struct {
    const char *axis;
    Light colour;
} faces[FACE_COUNT] = {
    [FACE_RIGHT] = {"+x", {0.60f, 0.04f, 0.04f}}, [FACE_LEFT] = {"-x", {0.01f, 0.33f, 0.38f}},
    [FACE_UP] = {"+y", {0.05f, 0.36f, 0.05f}},    [FACE_DOWN] = {"-y", {0.36f, 0.04f, 0.38f}},
    [FACE_BACK] = {"+z", {0.03f, 0.10f, 0.58f}},  [FACE_FRONT] = {"-z", {0.62f, 0.30f, 0.01f}},
};

// From a point to the stroke between the two points whose digits start at `ends`.
static float distance_to_stroke(const char *ends, float x, float y) {
    float run = (float)(ends[2] - ends[0]), rise = (float)(ends[3] - ends[1]);
    x -= (float)(ends[0] - '0');
    y -= (float)(ends[1] - '0');
    float along = ramp(0, run * run + rise * rise, x * run + y * rise);
    return sqrtf(square(x - along * run) + square(y - along * rise));
}

static float distance_to_glyph(const char *points, float x, float y) {
    float nearest = INFINITY;
    while (points[2]) {
        if (points[2] == ' ')
            points += 3;
        nearest = at_most(nearest, distance_to_stroke(points, x, y));
        points += 2;
    }
    return nearest;
}

// How much of a texel is covered by a line whose middle is `distance` away.
static float coverage(float distance, float radius, float texel) {
    return ramp(radius + texel / 2, radius - texel / 2, distance);
}

// The same for a line of text that is centred on the origin.
static float text_coverage(const char *text, float height, float across, float down, float texel) {
    float scale = GLYPH_HEIGHT / height, length = (float)strlen(text);
    float place = across * scale / GLYPH_PITCH + length / 2;
    if (place < 0 || place >= length || fabsf(down) > height)
        return 0;
    int index = (int)place;
    float x = (place - (float)index - 0.5f) * GLYPH_PITCH + GLYPH_WIDTH / 2.0f;
    float y = down * scale + GLYPH_HEIGHT / 2.0f;
    return coverage(distance_to_glyph(glyphs[(int)text[index]], x, y), PEN_RADIUS, texel * scale);
}

static float distance_to_grid(float position) {
    float quarters = fabsf(position) * 4;
    return fabsf(quarters - (float)(int)(quarters + 0.5f)) / 4;
}

static Light shade(Face face, float across, float down, float texel) {
    float grid = at_most(distance_to_grid(across), distance_to_grid(down));
    float edge = 1 - at_least(fabsf(across), fabsf(down));
    float ink = 0.1f * coverage(grid, 0.004f, texel) + 0.7f * coverage(edge, 0.012f, texel) +
                text_coverage(face_name(face), 0.19f, across, down + 0.125f, texel) +
                text_coverage(faces[face].axis, 0.14f, across, down - 0.125f, texel);
    return light_mix(faces[face].colour, (Light){1, 1, 1}, at_most(ink, 1));
}

static void shade_row(const void *scene, Face face, float down, int size, Light *row) {
    (void)scene;
    for (int x = 0; x < size; x++)
        row[x] = shade(face, texel_middle(x, size), down, 2 / (float)size);
}

void compass_paint(const Cube *cube) {
    paint_cube(cube, shade_row, NULL);
}
