// Each face is read once, from the top. A finished row of one level goes straight into the next
// level's sum, unrounded, so a level holds one row of light and rounding errors never add up.
#include "sky/levels.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "sky/halve.h"

typedef struct {
    const Cube *top;
    Light *rows; // ROWS_PER_FACE rows of the top level's size for each face
} Chain;

// One for the row being read, and one for all the levels' sums together, which halve in size.
enum { ROWS_PER_FACE = 2 };

// The shares of texels 2i, 2i + 1 and 2i + 2 in texel i of the next level, by the area it covers.
static inline float share(int size, int i, int tap) {
    if (size % 2 == 0)
        return tap < 2 ? 0.5f : 0;
    int half = size / 2;
    return (float)(tap == 0 ? half - i : tap == 1 ? half : i + 1) / (float)size;
}

// Halves a row in place.
static void narrow(Light *row, int size) {
    if (size % 2 == 0) {
        for (int i = 0; i < size / 2; i++)
            row[i] = (row[2 * i] + row[2 * i + 1]) * 0.5f;
        return;
    }
    float unit = 1 / (float)size, middle = share(size, 0, 1);
    for (int i = 0; i < size / 2; i++) {
        float passed = (float)i * unit;
        row[i] = row[2 * i] * (middle - passed) + row[2 * i + 1] * middle +
                 row[2 * i + 2] * (passed + unit);
    }
}

// Takes a level's row `y`: stores it, unless it is the top's, and adds it to `sum`, the next
// level's unfinished row, which goes on in the same way once it is whole. Spoils `row`.
static void take_row(const Cube *top, Face face, int level, int y, Light *row, Light *sum) {
    Cube cube = chain_level(top, level);
    int size = cube.size, half = size / 2;
    if (level > 0)
        texels_from_light((float *)row, size, cube.hdr,
                          cube_face(&cube, face).texels + (size_t)y * size);
    if (half == 0)
        return;
    narrow(row, size);
    if (y > 0 && (y % 2 == 1 || size % 2 == 1)) {
        int target = (y - 1) / 2, tap = y - 2 * target;
        float weight = share(size, target, tap);
        for (int x = 0; x < half; x++)
            sum[x] += row[x] * weight;
        if (tap == 1 + size % 2)
            take_row(top, face, level + 1, target, sum, sum + half);
    }
    if (y % 2 == 0) {
        float weight = share(size, y / 2, 0);
        for (int x = 0; x < half; x++)
            sum[x] = row[x] * weight;
    }
}

static void build_face(void *context, int face) {
    const Chain *chain = context;
    const Cube *top = chain->top;
    int size = top->size, first_level = size % 2 == 0 && !top->hdr ? 1 : 0;
    Light *row = chain->rows + (size_t)face * ROWS_PER_FACE * size;
    for (int y = 0; y < level_size(size, first_level); y++) {
        const Texel *texels = cube_face(top, face).texels + (size_t)(y << first_level) * size;
        if (first_level == 1)
            halve_8_bit_rows(texels, size / 2, row);
        else
            texels_to_light(texels, size, top->hdr, (float *)row);
        take_row(top, face, first_level, y, row, row + size);
    }
}

bool chain_build(const Cube *top, Error *error) {
    Chain chain = {top, malloc(sizeof(Light) * FACE_COUNT * ROWS_PER_FACE * top->size)};
    if (!chain.rows)
        return fail_errno(error, "cannot make the sky's smaller levels");
    parallel_for(FACE_COUNT, build_face, &chain);
    free(chain.rows);
    return true;
}
