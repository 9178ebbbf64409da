// Draws a strip of the picture. A fragment is 16 bytes of a row: one pixel of floats, or four of
// bytes, which spreads llvmpipe's cost per fragment and lets their texel fetches overlap.

out uvec4 fragment;

vec4 sample_colour(vec2 pixel) {
    vec4 colour = PROJECT(pixel * frame.scale + frame.offset);
#if PROBES
    colour = add_probes(colour, pixel, 1.0 / float(frame.grid));
#endif
    return colour;
}

vec4 pixel_colour(vec2 corner) {
#if SUPERSAMPLED
    vec4 sum = vec4(0.0);
    float spacing = 1.0 / float(frame.grid);
    for (float y = 0.5 * spacing; y < 1.0; y += spacing)
        for (float x = 0.5 * spacing; x < 1.0; x += spacing)
            sum += to_mixable(sample_colour(corner + vec2(x, y)));
    return from_mixable(sum * (spacing * spacing));
#else
    return sample_colour(corner + 0.5);
#endif
}

uint pixel_bytes(float x, float y) {
    ivec4 bytes = ivec4(pixel_colour(vec2(x, y)) * 255.0 + 0.5);
    return uint(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
}

void main() {
    vec2 corner = floor(gl_FragCoord.xy) + vec2(0.0, frame.first_row);
#if FLOATS
    fragment = floatBitsToUint(pixel_colour(corner));
#else
    float x = 4.0 * corner.x, y = corner.y;
    fragment = uvec4(pixel_bytes(x, y), pixel_bytes(x + 1.0, y), pixel_bytes(x + 2.0, y),
                     pixel_bytes(x + 3.0, y));
#endif
}
