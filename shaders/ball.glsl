// A ball seen from far away, as the disc of radius 1. `spacing` is the distance between samples.

vec3 ball_normal(vec2 point) {
    float radius2 = dot(point, point);
    return vec3(point * inversesqrt(max(radius2, 1.0)), sqrt(max(1.0 - radius2, 0.0)));
}

// What a mirror ball shows. The angle that a sample reflects grows towards the rim.
Sight ball_sight(mat3 to_sky, vec2 point, float spacing) {
    vec3 normal = ball_normal(point);
    return Sight(to_sky * (2.0 * normal.z * normal - vec3(0.0, 0.0, 1.0)),
                 2.0 * spacing * inversesqrt(max(normal.z * normal.z, spacing)),
                 clamp((1.0 - length(point)) / spacing + 0.5, 0.0, 1.0));
}
