// A stand-in for the sRGB curve, for averaging 8-bit values as light. It needs no table, so loops
// over it vectorise. Its scale and offset are arbitrary, which averaging does not notice. Each
// value survives a round trip, and a mean of two is within 2 of 255 of the true curve's.
#pragma once

#include <math.h>

static const float CURVE_SHIFT = 430, CURVE_DROP = 420 * 420;

static inline float curve_to_light(int value) {
    float shifted = (float)value + CURVE_SHIFT, root = shifted * shifted - CURVE_DROP;
    return root * root;
}

static inline int curve_from_light(float light) {
    return (int)(sqrtf(sqrtf(light) + CURVE_DROP) - (CURVE_SHIFT - 0.5f));
}
