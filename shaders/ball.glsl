// A ball seen from far away, as the disc of radius 1. `spacing` is the distance between samples.

// A sample that the outline crosses takes the normal in the middle of its part of the ball.
vec3 ball_normal(vec2 point, float spacing) {
    float radius = max(length(point), 1e-9);
    float inside = clamp(min(radius, 0.5 * (radius + 1.0) - 0.25 * spacing), 0.0, 1.0);
    return vec3(point * (inside / radius), sqrt(1.0 - inside * inside));
}

// What a mirror ball shows. The angle that a sample reflects grows towards the rim.
Sight ball_sight(mat3 to_sky, vec2 point, float spacing) {
    vec3 normal = ball_normal(point, spacing);
    return Sight(to_sky * (2.0 * normal.z * normal - vec3(0.0, 0.0, 1.0)),
                 2.0 * spacing * inversesqrt(max(normal.z * normal.z, spacing)),
                 clamp((1.0 - length(point)) / spacing + 0.5, 0.0, 1.0));
}
