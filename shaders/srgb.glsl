// Between sRGB values and linear light.

vec3 srgb_to_light(vec3 value) {
    vec3 curve = pow((value + 0.055) / 1.055, vec3(2.4));
    return mix(curve, value / 12.92, lessThanEqual(value, vec3(0.04045)));
}

vec3 srgb_from_light(vec3 light) {
    vec3 curve = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
}

// Averaging needs light only up to a scale and an offset. This curve is that to within 1% of the
// sRGB range, costs no pow(), and inverts exactly, so a flat colour comes back unchanged.
const float MIXABLE_TOE = 0.0235, MIXABLE_BEND = 1.55;

// Values run from 0 to `white`, which spares the caller from scaling them.
vec3 srgb_to_mixable(vec3 value, vec3 white) {
    vec3 lifted = value + MIXABLE_TOE * white;
    vec3 root = lifted * lifted + MIXABLE_BEND * white * white;
    return root * root;
}

vec3 srgb_from_mixable(vec3 mixable, vec3 white) {
    return sqrt(sqrt(mixable) - MIXABLE_BEND * white * white) * (1.0 / white) - MIXABLE_TOE;
}
