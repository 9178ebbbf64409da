// Looks up the texture that renderer/cubemap.c lays out. Texels are fetched as plain words, and
// unpacked and filtered here, which llvmpipe does faster than its own sampler.

uniform usampler2DArray cubemap;

// Each channel of an 8-bit texel, left where it lies in the word.
const uvec3 CHANNELS = uvec3(0xFF, 0xFF00, 0xFF0000);

struct Place {
    vec2 point; // across and down from the face's centre, -1 to 1
    float face;
    float nearness; // one over the ray's largest coordinate
};

// Four texels, and where between them a sample lies.
struct Tap {
    vec3 centre;
    vec2 weight;
};

Place locate_on_cube(vec3 ray) {
    vec3 size = abs(ray);
    bool side = size.x >= size.y && size.x >= size.z, cap = !side && size.y >= size.z;
    float major = side ? ray.x : cap ? ray.y : -ray.z;
    float inverse = 1.0 / major, nearness = abs(inverse);
    vec2 point = vec2((side ? ray.z : ray.x) * (cap ? nearness : inverse),
                      -(cap ? ray.z : ray.y) * (cap ? inverse : nearness));
    return Place(point, (side ? 0.0 : cap ? 2.0 : 4.0) + float(major < 0.0), nearness);
}

vec2 level_origin(int level) {
    int largest = frame.face_size, before = max(level - 1, 0);
    return vec2(largest - (largest >> before) + 2 * before, level > 0 ? largest + 2 : 0);
}

Tap place_tap(Place place, int level, float sharpness) {
    float half_size = 0.5 * float(frame.face_size >> level);
    vec2 position = place.point * half_size + (half_size + 0.5);
    vec2 corner = floor(position), weight = position - corner;
#if SHARPENED
    weight = clamp((weight - 0.5) * sharpness + 0.5, 0.0, 1.0);
#endif
    return Tap(vec3((corner + (level_origin(level) + 1.0)) * frame.texel, place.face), weight);
}

vec3 unpack_texel(uint texel) {
#if HDR
    float scale = uintBitsToFloat(((texel >> 27) + 103u) << 23); // 2 ^ (exponent - 24)
    return vec3(ivec3(uvec3(texel, texel >> 9, texel >> 18) & 511u)) * scale;
#else
    return srgb_to_mixable(vec3(ivec3(texel & CHANNELS)), vec3(CHANNELS));
#endif
}

void gather(Tap taps[BATCH], out uvec4 texels[BATCH]) {
    EACH(i) texels[i] = textureGather(cubemap, taps[i].centre);
}

vec3 filter_texels(uvec4 texels, Tap tap) {
    return mix(mix(unpack_texel(texels.w), unpack_texel(texels.z), tap.weight.x),
               mix(unpack_texel(texels.x), unpack_texel(texels.y), tap.weight.x), tap.weight.y);
}

// In the material's colour space. Its square roots are slow, so each pixel's are begun as soon as
// it is filtered, and overlap the next one's arithmetic.
vec3 value_of(vec3 filtered) {
#if HDR
    return filtered;
#elif LINEAR_SPACE
    return srgb_to_light(srgb_from_mixable(filtered, vec3(CHANNELS)));
#else
    return srgb_from_mixable(filtered, vec3(CHANNELS));
#endif
}

void filter_one_level(Sight sights[BATCH], out vec3 values[BATCH]) {
    Tap taps[BATCH];
    uvec4 texels[BATCH];
    EACH(i) taps[i] = place_tap(locate_on_cube(sights[i].ray), frame.level, frame.sharpness);
    gather(taps, texels);
    EACH(i) values[i] = value_of(filter_texels(texels[i], taps[i]));
}

// Blends the two levels whose texels are nearest to each sample in size.
void filter_two_levels(Sight sights[BATCH], out vec3 values[BATCH]) {
    const float BIAS = 0.7; // towards the finer, to offset the blur of the filter
    Tap fine[BATCH], coarse[BATCH];
    float blend[BATCH];
    EACH(i) {
        Place place = locate_on_cube(sights[i].ray);
        float texels = sights[i].width * 0.5 * float(frame.face_size) * place.nearness;
        // A float's exponent is its base-2 logarithm, and its mantissa the way on to the next.
        int bits = floatBitsToInt(clamp(texels * BIAS, 1.0, float(1 << frame.last_level)));
        int level = (bits >> 23) - 127;
        blend[i] = float(bits & 0x7FFFFF) * (1.0 / 0x800000);
        fine[i] = place_tap(place, level, texels < 1.0 ? frame.sharpness : 1.0);
        coarse[i] = place_tap(place, min(level + 1, frame.last_level), 1.0);
    }
    uvec4 sharp[BATCH], blurred[BATCH];
    gather(fine, sharp);
    gather(coarse, blurred);
    EACH(i) {
        values[i] = value_of(
            mix(filter_texels(sharp[i], fine[i]), filter_texels(blurred[i], coarse[i]), blend[i]));
    }
}

// The sky's values in the material's colour space. `blended` is a constant wherever it is called.
void look_up(Sight sights[BATCH], bool blended, out vec3 values[BATCH]) {
    if (blended)
        filter_two_levels(sights, values);
    else
        filter_one_level(sights, values);
}
