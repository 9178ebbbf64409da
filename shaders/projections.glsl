// Each projection gives the sight at a point of its plane, where y points up.
// renderer/plan.c says how much of that plane the picture spans.

Sight project_perspective(vec2 point) {
    vec3 row = frame.to_sky[1] * point.y + frame.to_sky[2]; // which a batch shares
    vec3 ray = frame.to_sky[0] * point.x + row;
    return Sight(ray, frame.spacing, 1.0);
}

// The point is a longitude and a latitude.
Sight project_equirect(vec2 point) {
    vec2 sines = sin(point), cosines = cos(point);
    vec3 ray = vec3(sines.x * cosines.y, sines.y, -cosines.x * cosines.y);
    return Sight(frame.to_sky * ray, frame.spacing, 1.0);
}

// Cells are 2 wide, and the front's is centred on the origin.
Sight project_cross(vec2 point) {
    vec3 ray = point.y > 1.0    ? vec3(point.x, 1.0, point.y - 2.0)
               : point.y < -1.0 ? vec3(point.x, -1.0, -2.0 - point.y)
               : point.x < -1.0 ? vec3(-1.0, point.y, -2.0 - point.x)
               : point.x < 1.0  ? vec3(point, -1.0)
               : point.x < 3.0  ? vec3(1.0, point.y, point.x - 2.0)
                                : vec3(4.0 - point.x, point.y, 1.0);
    bool inside = min(abs(point.x), abs(point.y)) <= 1.0;
    return Sight(frame.to_sky * ray, frame.spacing, float(inside));
}

// Stereographic, with the horizon at radius 1.
Sight project_planet(vec2 point) {
    vec3 ray = vec3(2.0 * point.x, dot(point, point) - 1.0, -2.0 * point.y);
    return Sight(frame.to_sky * ray, 2.0 * frame.spacing, 1.0);
}

Sight project_ball(vec2 point) {
    return ball_sight(frame.to_sky, point, frame.spacing);
}
