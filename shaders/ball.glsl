// A ball seen from far away, as the disc of radius 1. `spacing` is the distance between samples.

vec3 ball_normal(vec2 point) {
    float radius2 = dot(point, point);
    return vec3(point * inversesqrt(max(radius2, 1.0)), sqrt(max(1.0 - radius2, 0.0)));
}

vec3 ball_reflection(vec3 normal) {
    return 2.0 * normal.z * normal - vec3(0.0, 0.0, 1.0);
}

// The angle of sky that one sample reflects, which grows towards the rim.
float ball_angle(vec3 normal, float spacing) {
    return 2.0 * spacing * inversesqrt(max(normal.z * normal.z, spacing));
}

float ball_coverage(vec2 point, float spacing) {
    return clamp((1.0 - length(point)) / spacing + 0.5, 0.0, 1.0);
}
