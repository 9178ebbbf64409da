// The sky as it is.
vec4 shade(vec3 direction) {
    return sky(direction);
}
