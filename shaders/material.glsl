// From what the effect returns to a colour of the picture: sRGB values, or with FLOATS, light.

vec3 colour_of_light(vec3 light) {
#if FLOATS
    return light;
#else
    return srgb_from_light(clamp(TONEMAP(light), 0.0, 1.0));
#endif
}

vec3 colour_of_value(vec3 value) {
    const float MOST_LIGHT = 1e15; // whose square the tone maps can still hold
    value *= frame.gain;
#if LINEAR_SPACE
    return colour_of_light(clamp(value, 0.0, MOST_LIGHT));
#elif FLOATS
    return srgb_to_light(clamp(value, 0.0, 1.0));
#else
    return clamp(value, 0.0, 1.0);
#endif
}

// Colours are mixed in linear light, weighted by their alpha.
vec4 to_mixable(vec4 colour) {
#if !FLOATS
    colour.rgb = srgb_to_mixable(colour.rgb, vec3(1.0));
#endif
    // The trace of weight keeps the colour of what is wholly clear.
    return vec4(colour.rgb, 1.0) * max(colour.a, 1e-9);
}

vec4 from_mixable(vec4 mixable) {
    vec3 colour = mixable.rgb * (1.0 / mixable.a);
#if !FLOATS
    colour = srgb_from_mixable(colour, vec3(1.0));
#endif
    return vec4(colour, mixable.a);
}

vec4 cover(vec4 behind, vec3 colour, float coverage) {
    return from_mixable(mix(to_mixable(behind), to_mixable(vec4(colour, 1.0)), coverage));
}
