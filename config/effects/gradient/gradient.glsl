// A sky of three colours, which needs no picture. A larger `falloff` narrows the horizon's band.
vec4 shade(vec3 direction) {
    float glow = pow(max(1.0 - abs(direction.y), 1e-6), falloff);
    return vec4(mix(direction.y > 0.0 ? zenith : ground, horizon, glow), 1.0);
}
