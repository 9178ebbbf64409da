// Each projection gives the colour at a point of its plane, where y points up.
// renderer/plan.c says how large that plane is.

vec4 look_along(vec3 ray, float angle) {
    return vec4(sky_colour(frame.to_sky * ray, angle, BLENDED == 1), 1.0);
}

vec4 project_perspective(vec2 point) {
    vec3 ray = frame.to_sky * vec3(point, 1.0);
    return look_along(vec3(point, 1.0), frame.spacing * inversesqrt(dot(ray, ray)));
}

// The point is a longitude and a latitude.
vec4 project_equirect(vec2 point) {
    vec2 sines = sin(point), cosines = cos(point);
    vec3 ray = vec3(sines.x * cosines.y, sines.y, -cosines.x * cosines.y);
    return look_along(ray, frame.spacing);
}

// Cells are 2 wide, and the front's is centred on the origin.
vec4 project_cross(vec2 point) {
    vec3 ray = point.y > 1.0    ? vec3(point.x, 1.0, point.y - 2.0)
               : point.y < -1.0 ? vec3(point.x, -1.0, -2.0 - point.y)
               : point.x < -1.0 ? vec3(-1.0, point.y, -2.0 - point.x)
               : point.x < 1.0  ? vec3(point, -1.0)
               : point.x < 3.0  ? vec3(1.0, point.y, point.x - 2.0)
                                : vec3(4.0 - point.x, point.y, 1.0);
    vec4 colour = look_along(ray, frame.spacing * inversesqrt(dot(ray, ray)));
    return min(abs(point.x), abs(point.y)) <= 1.0 ? colour : frame.background;
}

// Stereographic, with the horizon at radius 1.
vec4 project_planet(vec2 point) {
    float radius2 = dot(point, point);
    vec3 ray = vec3(2.0 * point.x, radius2 - 1.0, -2.0 * point.y);
    return look_along(ray, 2.0 * frame.spacing / (1.0 + radius2));
}

vec4 project_ball(vec2 point) {
    vec3 normal = ball_normal(point);
    vec3 colour = look_along(ball_reflection(normal), ball_angle(normal, frame.spacing)).rgb;
    return cover(frame.background, colour, ball_coverage(point, frame.spacing));
}
