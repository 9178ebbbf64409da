// Draws one batch of a strip of the picture.
//
// It is a vertex shader that writes to a buffer, because llvmpipe runs fragment and compute shaders
// under one lock for the whole process, and vertex shaders on each context's own thread.

// llvmpipe stores a component at a time, so they are as wide as can be.
layout(std430, binding = 0) restrict writeonly buffer skyboxd_Strip {
    u64vec2 strip[];
};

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

uvec4 draw_batch(vec2 corner) {
    vec4 colours[BATCH];
#if SUPERSAMPLED
    supersample_batch(corner, colours);
#else
    sample_batch(corner + 0.5, colours);
#endif

#if FLOATS
    return floatBitsToUint(colours[0]);
#else
    uvec4 words;
    EACH(i) {
        ivec4 bytes = ivec4(colours[i] * 255.0 + 0.5);
        words[i] = uint(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
    }
    return words;
#endif
}

// Points run down the columns. llvmpipe shades eight at once, which then lie in different rows of
// the texture and wait for memory together.
void main() {
    float index = float(gl_VertexID), column = floor((index + 0.5) / frame.rows);
    vec2 place = frame.corner + vec2(column, index - column * frame.rows);
    uvec4 words = draw_batch(place * vec2(BATCH, 1) + vec2(0.0, frame.first_row));
    strip[int(place.y * frame.pitch + place.x)] =
        u64vec2(packUint2x32(words.xy), packUint2x32(words.zw));
}
