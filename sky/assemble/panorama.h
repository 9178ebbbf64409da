// Resamples an equirectangular panorama, whose centre is front, into a cube.
#pragma once

#include "base/error.h"
#include "sky/cube.h"

// The faces are about a quarter of the panorama's width. Its texels are spoiled.
bool panorama_to_cube(const Image *panorama, const Cube *cube, Error *error);

// The most memory that it takes for one of this width.
size_t panorama_working_bytes(int width);
