// Smooths a panorama, in linear light, wherever it is finer than the cube that is made from it, so
// that one bilinear sample a texel neither aliases nor misses a star.
#pragma once

#include "image/texel.h"

// Works in place, and lowers the height of one that is much taller than 2:1. False if memory ran
// out.
bool prefilter_panorama(Image *panorama);

size_t prefilter_working_bytes(int width);
