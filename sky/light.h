// Linear light as one vector, laid out as texels_to_light() writes it: red, green, blue, spare.
#pragma once

typedef float Light __attribute__((vector_size(16), may_alias));

static inline float light_luminance(Light light) {
    return 0.2126f * light[0] + 0.7152f * light[1] + 0.0722f * light[2];
}

static inline Light light_mix(Light from, Light to, float share) {
    return from + (to - from) * share;
}
