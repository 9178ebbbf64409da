// Each face is read once, from the top. A finished row of one level goes straight into the next
// level's sum, unrounded, so a level holds one row of light and rounding errors never add up.
#include "sky/levels.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "sky/light.h"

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
    for (int i = 0; i < size / 2; i++) {
        Light sum = row[2 * i] * share(size, i, 0) + row[2 * i + 1] * share(size, i, 1);
        if (size % 2 == 1)
            sum += row[2 * i + 2] * share(size, i, 2);
        row[i] = sum;
    }
}

// Takes row `y` of a level into the next level, whose unfinished row is `sum`. Spoils `row`.
static void pass_down(const Cube *top, Face face, int level, int y, Light *row, Light *sum) {
    int size = level_size(top->size, level), half = size / 2;
    if (half == 0)
        return;
    narrow(row, size);
    if (y > 0 && (y % 2 == 1 || size % 2 == 1)) {
        int target = (y - 1) / 2, tap = y - 2 * target;
        float weight = share(size, target, tap);
        for (int x = 0; x < half; x++)
            sum[x] += row[x] * weight;
        if (tap == 1 + size % 2) {
            Cube next = chain_level(top, level + 1);
            Texel *texels = cube_face(&next, face).texels + (size_t)target * half;
            texels_from_light((float *)sum, half, top->hdr, texels);
            pass_down(top, face, level + 1, target, sum, sum + half);
        }
    }
    if (y % 2 == 0) {
        float weight = share(size, y / 2, 0);
        for (int x = 0; x < half; x++)
            sum[x] = row[x] * weight;
    }
}

static void build_face(void *context, int face) {
    const Chain *chain = context;
    Image image = cube_face(chain->top, face);
    Light *row = chain->rows + (size_t)face * ROWS_PER_FACE * image.width;
    for (int y = 0; y < image.height; y++) {
        texels_to_light(image.texels + (size_t)y * image.width, image.width, image.hdr,
                        (float *)row);
        pass_down(chain->top, face, 0, y, row, row + image.width);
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
