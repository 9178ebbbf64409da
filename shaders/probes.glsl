// A chrome ball and a matte one, side by side in front of the sky.

uniform mat3 u_camera;          // from the camera's space to the sky's
uniform vec2 u_chrome, u_matte; // their centres, in pixels
uniform float u_radius;         // in pixels
uniform sampler2D u_irradiance; // the light that the matte ball sends back: renderer/probes.c

vec3 matte_colour(vec3 normal) {
    vec2 size = vec2(textureSize(u_irradiance, 0));
    vec2 stereographic = normal.xy / (1.0 + normal.z);
    vec2 at = ((stereographic * 0.5 + 0.5) * (size - 1.0) + 0.5) / size;
    return colour_of_light(textureLod(u_irradiance, at, 0.0).rgb);
}

// `spacing` is the distance between samples, in pixels.
vec4 add_probes(vec4 behind, vec2 pixel, float spacing) {
    bool chrome = 2.0 * pixel.x < u_chrome.x + u_matte.x;
    vec2 point = (pixel - (chrome ? u_chrome : u_matte)) * vec2(1.0, -1.0) / u_radius;
    vec3 normal = ball_normal(point);
    spacing /= u_radius;
    vec3 colour = chrome
                      ? sky_colour(u_camera * ball_reflection(normal), ball_angle(normal, spacing))
                      : matte_colour(normal);
    return cover(behind, colour, ball_coverage(point, spacing));
}
