// Height fog: as thick as `density` at and below the horizon, and thinning out above it.
vec4 shade(vec3 direction) {
    float altitude = max(direction.y, 0.0) / max(height, 1e-4);
    float fog = clamp(density * exp(-altitude * altitude), 0.0, 1.0);
    return vec4(mix(sky(direction).rgb, color, fog), 1.0);
}
