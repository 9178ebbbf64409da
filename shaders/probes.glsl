// A chrome ball and a matte one, side by side in front of the sky.

// The light that the matte ball sends back: renderer/probes.c.
layout(binding = 1) uniform sampler2D irradiance;

vec3 matte_colour(vec3 normal) {
    vec2 size = vec2(textureSize(irradiance, 0));
    vec2 stereographic = normal.xy / (1.0 + normal.z);
    vec2 at = ((stereographic * 0.5 + 0.5) * (size - 1.0) + 0.5) / size;
    return colour_of_light(textureLod(irradiance, at, 0.0).rgb);
}

void add_probes(vec2 pixels[BATCH], inout vec4 colours[BATCH]) {
    float spacing = 1.0 / (frame.radius * float(frame.grid));
    int chrome[BATCH]; // an array of bool crashes Mesa 22's zink
    vec2 points[BATCH];
    Sight sights[BATCH];
    vec3 values[BATCH];
    EACH(i) {
        chrome[i] = int(2.0 * pixels[i].x < frame.chrome.x + frame.matte.x);
        points[i] = (pixels[i] - (chrome[i] == 1 ? frame.chrome : frame.matte)) *
                    (vec2(1.0, -1.0) / frame.radius);
        sights[i] = ball_sight(frame.camera, points[i], spacing);
    }
    shade_sights(sights, true, values);
    EACH(i) {
        vec3 colour = chrome[i] == 1 ? colour_of_value(values[i])
                                     : matte_colour(ball_normal(points[i], spacing));
        colours[i] = cover(colours[i], colour, sights[i].coverage);
    }
}
