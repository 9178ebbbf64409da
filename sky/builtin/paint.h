// Fills an 8-bit cube from a function of the place on it.
#pragma once

#include "sky/cube.h"
#include "sky/light.h"

// Gives the light of one row of a face, `size` texels long. Called from several threads.
typedef void RowShader(const void *scene, Face face, float down, int size, Light *row);

void paint_cube(const Cube *cube, RowShader *shader, const void *scene);

// The middle of a texel along a face, as face_direction() counts it.
static inline float texel_middle(int index, int size) {
    return (float)(2 * index + 1 - size) / (float)size;
}
