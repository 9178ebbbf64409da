// Fills an 8-bit cube from a function of the place on it.
#pragma once

#include "sky/cube.h"
#include "sky/light.h"

// The light at a point of a face, as face_direction() counts it. Called from several threads.
typedef Light Shader(const void *scene, Face face, float across, float down);

void paint_cube(const Cube *cube, Shader *shader, const void *scene);
