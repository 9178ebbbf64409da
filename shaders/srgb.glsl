// Between sRGB values and linear light. The powers are polynomials in square roots, which cost a
// quarter of pow() and stay within a fiftieth of an 8-bit step from 0 to 1.

vec3 srgb_to_light(vec3 value) {
    vec3 base = (value + 0.055) * (1.0 / 1.055), s = sqrt(base);
    vec3 power_0_4 = (((-0.080156 * s + 0.303744) * s - 0.523154) * s + 1.254719) * s + 0.044847;
    return mix(base * base * power_0_4, max(value, 0.0) * (1.0 / 12.92),
               lessThanEqual(value, vec3(0.04045)));
}

vec3 srgb_from_light(vec3 light) {
    vec3 s = sqrt(sqrt(light));
    vec3 curve = (((0.074015 * s - 0.317648) * s + 1.107340) * s + 0.201562) * s - 0.065269;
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
