// Draws a strip of the picture.

out uvec4 fragment;

// The colours at one position in each pixel of the batch, given for the first pixel.
void sample_batch(vec2 first, out vec4 colours[BATCH]) {
    vec2 point = first * frame.scale + frame.offset, pixels[BATCH];
    Sight sights[BATCH];
    vec3 values[BATCH];
    EACH(i) {
        pixels[i] = first + vec2(i, 0);
        sights[i] = PROJECT(point + vec2(float(i) * frame.scale.x, 0.0));
    }
    shade_sights(sights, BLENDED == 1, values);
    EACH(i) {
        colours[i] = vec4(colour_of_value(values[i]), 1.0);
#if OUTLINED
        colours[i] = cover(frame.background, colours[i].rgb, sights[i].coverage);
#endif
    }
#if PROBES
    add_probes(pixels, colours);
#endif
}

void supersample_batch(vec2 corner, out vec4 colours[BATCH]) {
    float spacing = 1.0 / float(frame.grid);
    vec4 sums[BATCH];
    EACH(i) sums[i] = vec4(0.0);
    for (float y = 0.5 * spacing; y < 1.0; y += spacing) {
        for (float x = 0.5 * spacing; x < 1.0; x += spacing) {
            sample_batch(corner + vec2(x, y), colours);
            EACH(i) sums[i] += to_mixable(colours[i]);
        }
    }
    EACH(i) colours[i] = from_mixable(sums[i] * (spacing * spacing));
}

void main() {
    vec2 corner = floor(gl_FragCoord.xy) * vec2(BATCH, 1) + vec2(0.0, frame.first_row);
    vec4 colours[BATCH];
#if SUPERSAMPLED
    supersample_batch(corner, colours);
#else
    sample_batch(corner + 0.5, colours);
#endif

#if FLOATS
    fragment = floatBitsToUint(colours[0]);
#else
    EACH(i) {
        ivec4 bytes = ivec4(colours[i] * 255.0 + 0.5);
        fragment[i] = uint(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
    }
#endif
}
