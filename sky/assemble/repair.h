// Makes whole faces of those that were saved too small, cut short or not at all.
#pragma once

#include "sky/cube.h"

// The Source engine leaves out what is under the horizon, so its sides are twice as wide as high.
bool repair_is_half_height(int width, int height);

// Enlarges `small`, in linear light, to fill `face`. One of half height fills the upper half, and
// its last row the rest. False if memory ran out.
bool repair_enlarge(const Image *small, const Image *face);
size_t repair_working_bytes(int face_size);

// Rewrites an 8-bit face as HDR texels of the same light.
void repair_make_hdr(const Image *face);

// Fills the down face with the mean colour of the sides' bottom rows.
void repair_fill_down(const Cube *cube);
