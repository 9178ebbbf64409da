// Each projection gives the colour at a point of its plane, where y points up.
// renderer/plan.c says how large that plane is.

uniform mat3 u_to_sky;
uniform float u_spacing; // between samples, on the plane
uniform vec4 u_background;

vec4 project_perspective(vec2 point) {
    vec3 ray = u_to_sky * vec3(point, 1.0);
    return vec4(sky_colour(ray, u_spacing * inversesqrt(dot(ray, ray))), 1.0);
}

// The point is a longitude and a latitude.
vec4 project_equirect(vec2 point) {
    vec2 sines = sin(point), cosines = cos(point);
    vec3 ray = vec3(sines.x * cosines.y, sines.y, -cosines.x * cosines.y);
    return vec4(sky_colour(u_to_sky * ray, u_spacing), 1.0);
}

// Cells are 2 wide, and the front's is centred on the origin.
vec4 project_cross(vec2 point) {
    vec3 ray = point.y > 1.0    ? vec3(point.x, 1.0, point.y - 2.0)
               : point.y < -1.0 ? vec3(point.x, -1.0, -2.0 - point.y)
               : point.x < -1.0 ? vec3(-1.0, point.y, -2.0 - point.x)
               : point.x < 1.0  ? vec3(point, -1.0)
               : point.x < 3.0  ? vec3(1.0, point.y, point.x - 2.0)
                                : vec3(4.0 - point.x, point.y, 1.0);
    vec4 colour = vec4(sky_colour(u_to_sky * ray, u_spacing * inversesqrt(dot(ray, ray))), 1.0);
    return min(abs(point.x), abs(point.y)) <= 1.0 ? colour : u_background;
}

// Stereographic, with the horizon at radius 1.
vec4 project_planet(vec2 point) {
    float radius2 = dot(point, point);
    vec3 ray = vec3(2.0 * point.x, radius2 - 1.0, -2.0 * point.y);
    return vec4(sky_colour(u_to_sky * ray, 2.0 * u_spacing / (1.0 + radius2)), 1.0);
}

vec4 project_ball(vec2 point) {
    vec3 normal = ball_normal(point);
    vec3 colour = sky_colour(u_to_sky * ball_reflection(normal), ball_angle(normal, u_spacing));
    return cover(u_background, colour, ball_coverage(point, u_spacing));
}
