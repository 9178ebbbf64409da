// The sun and the clear air of the daylight sky, which light its clouds and hills alike.
#pragma once

#include "sky/light.h"
#include "sky/shaping.h"

// A place or a direction in the world. Lengths are in kilometres.
typedef Light Vector;

// 20 degrees to the right of front and 21 up, so that the default camera has it in view.
#define SUN ((Vector){0.3193f, 0.3584f, -0.8773f})

static inline float dot(Vector a, Vector b) {
    Vector products = a * b;
    return products[0] + products[1] + products[2];
}

static inline Vector normalised(Vector vector) {
    return vector * (1 / sqrtf(dot(vector, vector)));
}

// 0 towards the sun, 1 at a right angle to it, and 2 away from it.
static inline float angle_from_sun(Vector direction) {
    return at_least(1 - dot(direction, SUN), 0);
}

// The cloudless sky in a direction that is not downward.
static inline Light air_light(Vector direction) {
    const Light zenith = {0.022f, 0.135f, 0.47f}, low = {0.14f, 0.45f, 0.84f};
    const Light haze = {0.72f, 0.80f, 0.86f}, glow = {0.95f, 1.04f, 1}, sun = {24, 19, 9};
    float lowness = 1 - direction[1], away = angle_from_sun(direction);
    Light light = light_mix(zenith, low, lowness * square(lowness));
    light = light_mix(light, haze, 0.9f / square(1 + 6 * direction[1]));
    light = light_mix(light, glow, 0.17f / (1 + 14 * away) + 0.8f / (1 + 380 * away));
    return light + sun / square(1 + 22000 * away);
}
