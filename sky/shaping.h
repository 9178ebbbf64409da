// Small curves, as in a shading language. Unlike fminf() and floorf() they need no call into libm.
#pragma once

#include <math.h>

#define DEGREES ((float)M_PI / 180)

static inline float at_least(float value, float least) {
    return value > least ? value : least;
}

static inline float at_most(float value, float most) {
    return value < most ? value : most;
}

static inline float square(float value) {
    return value * value;
}

// 0 at `from` and 1 at `to`, straight between them and level outside.
static inline float ramp(float from, float to, float value) {
    return at_most(at_least((value - from) * (1 / (to - from)), 0), 1);
}

// The same with rounded corners.
static inline float smooth_ramp(float from, float to, float value) {
    float share = ramp(from, to, value);
    return share * share * (3 - 2 * share);
}
