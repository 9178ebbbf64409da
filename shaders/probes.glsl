// A chrome ball and a matte one, side by side in front of the sky.

uniform sampler2D irradiance; // the light that the matte ball sends back: renderer/probes.c

vec3 matte_colour(vec3 normal) {
    vec2 size = vec2(textureSize(irradiance, 0));
    vec2 stereographic = normal.xy / (1.0 + normal.z);
    vec2 at = ((stereographic * 0.5 + 0.5) * (size - 1.0) + 0.5) / size;
    return colour_of_light(textureLod(irradiance, at, 0.0).rgb);
}

// `spacing` is the distance between samples, in pixels.
vec4 add_probes(vec4 behind, vec2 pixel, float spacing) {
    bool chrome = 2.0 * pixel.x < frame.chrome.x + frame.matte.x;
    vec2 point = (pixel - (chrome ? frame.chrome : frame.matte)) * vec2(1.0, -1.0) / frame.radius;
    vec3 normal = ball_normal(point);
    spacing /= frame.radius;
    vec3 reflection = frame.camera * ball_reflection(normal);
    vec3 colour =
        chrome ? sky_colour(reflection, ball_angle(normal, spacing), true) : matte_colour(normal);
    return cover(behind, colour, ball_coverage(point, spacing));
}
