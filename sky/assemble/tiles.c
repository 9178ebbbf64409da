#include "sky/assemble/tiles.h"

#include <glib.h>
#include <string.h>

#include "base/parallel.h"

// Rows of a power-of-two face share a cache set, which holds about this many.
enum { TRANSPOSE_BLOCK = 8 };

const Face side_faces[4] = {FACE_FRONT, FACE_RIGHT, FACE_BACK, FACE_LEFT};

Pose pose_turned(Pose pose, int quarters) {
    return (Pose){pose.tile, (pose.quarters + quarters) & 3, pose.flip};
}

Pose pose_flipped_vertically(Pose pose) {
    return (Pose){pose.tile, (2 - pose.quarters) & 3, !pose.flip};
}

Fit fit_from_letters(const char *letters) {
    Fit fit = {0};
    for (int tile = 0; letters[tile]; tile++)
        for (Face face = 0; face < FACE_COUNT; face++)
            if (g_ascii_tolower(letters[tile]) == face_name(face)[0])
                fit.faces[face] = (Pose){tile, g_ascii_islower(letters[tile]) ? 2 : 0, false};
    return fit;
}

static inline void swap(Texel *a, Texel *b) {
    Texel kept = *a;
    *a = *b;
    *b = kept;
}

static void swap_runs(Texel *a, Texel *b, size_t count) {
    Texel kept[1024];
    for (size_t at = 0; at < count; at += G_N_ELEMENTS(kept)) {
        size_t bytes = MIN(count - at, G_N_ELEMENTS(kept)) * sizeof(Texel);
        memcpy(kept, a + at, bytes);
        memcpy(a + at, b + at, bytes);
        memcpy(b + at, kept, bytes);
    }
}

static void transpose(Texel *texels, size_t size) {
    for (size_t top = 0; top < size; top += TRANSPOSE_BLOCK)
        for (size_t left = top; left < size; left += TRANSPOSE_BLOCK)
            for (size_t y = top; y < MIN(top + TRANSPOSE_BLOCK, size); y++)
                for (size_t x = MAX(left, y + 1); x < MIN(left + TRANSPOSE_BLOCK, size); x++)
                    swap(&texels[y * size + x], &texels[x * size + y]);
}

// Every pose is a transposition or none, and then a reversal of rows, columns, both or neither.
static void orient(Texel *texels, size_t size, Pose pose) {
    bool transposed = pose.quarters % 2;
    bool mirrored = (pose.quarters == 1 || pose.quarters == 2) != (pose.flip && !transposed);
    bool inverted = (pose.quarters >= 2) != (pose.flip && transposed);
    if (transposed)
        transpose(texels, size);
    for (size_t y = 0; mirrored && y < size; y++)
        for (size_t x = 0; x < size / 2; x++)
            swap(&texels[y * size + x], &texels[y * size + size - 1 - x]);
    for (size_t y = 0; inverted && y < size / 2; y++)
        swap_runs(texels + y * size, texels + (size - 1 - y) * size, size);
}

typedef struct {
    Tile sources[FACE_COUNT];
    const Fit *fit;
    const Cube *cube;
} Placing;

// Where another face's tile lies on this face, the two change places.
static void vacate(Placing *placing, Face face) {
    size_t size = placing->cube->size;
    Texel *here = cube_face(placing->cube, face).texels;
    Tile *wanted = &placing->sources[face];
    for (Face other = face + 1; other < FACE_COUNT; other++) {
        if (placing->sources[other].texels != here)
            continue;
        swap_runs(here, (Texel *)wanted->texels, size * size);
        placing->sources[other].texels = wanted->texels;
        wanted->texels = here;
    }
}

static void place_face(void *context, int face) {
    const Placing *placing = context;
    Tile source = placing->sources[face];
    size_t size = placing->cube->size;
    Texel *texels = cube_face(placing->cube, face).texels;
    if (!source.texels)
        return;
    for (size_t y = 0; source.texels != texels && y < size; y++)
        memcpy(texels + y * size, source.texels + y * source.stride, size * sizeof(Texel));
    orient(texels, size, placing->fit->faces[face]);
}

void tiles_place(const Tile *tiles, const Fit *fit, const Cube *cube) {
    Placing placing = {.fit = fit, .cube = cube};
    for (Face face = 0; face < FACE_COUNT; face++)
        placing.sources[face] = tiles[fit->faces[face].tile];
    for (Face face = 0; face < FACE_COUNT; face++)
        if (placing.sources[face].texels)
            vacate(&placing, face);
    parallel_for(FACE_COUNT, place_face, &placing);
}
