// sky(direction): looks up the texture that renderer/cubemap.c lays out. Texels are fetched as
// plain words, and unpacked and filtered here, which llvmpipe does twice as fast as its own sampler.

flat in Frame frame;
uniform usampler2DArray cubemap;

// Set before each call of the effect: whether the sample being drawn blends the two levels that
// suit it, and if so, the angle that it covers. The first is a constant once calls are inlined.
bool sample_blends;
float sample_angle;

// Each channel of an 8-bit texel, left where it lies in the word.
const uvec3 CHANNELS = uvec3(0xFF, 0xFF00, 0xFF0000);

// OpenGL's own cubemap rule: across and down from -1 to 1, and the face.
vec3 locate_on_cube(vec3 direction, float major) {
    vec3 at = direction * (1.0 / major);
    if (abs(direction.x) == major)
        return direction.x > 0.0 ? vec3(at.z, -at.y, 0.0) : vec3(-at.z, -at.y, 1.0);
    if (abs(direction.y) == major)
        return direction.y > 0.0 ? vec3(at.x, -at.z, 2.0) : vec3(at.x, at.z, 3.0);
    return direction.z < 0.0 ? vec3(at.x, -at.y, 4.0) : vec3(-at.x, -at.y, 5.0);
}

vec2 level_origin(int level) {
    int before = max(level - 1, 0);
    return vec2(frame.face_size - (frame.face_size >> before) + 2 * before, level > 0 ? frame.face_size + 2 : 0);
}

vec3 unpack_texel(uint texel) {
#if HDR
    float scale = uintBitsToFloat((texel >> 27) + 103u << 23); // 2 ^ (exponent - 24)
    return vec3(ivec3(uvec3(texel, texel >> 9, texel >> 18) & 511u)) * scale;
#else
    return srgb_to_mixable(vec3(ivec3(texel & CHANNELS)), vec3(CHANNELS));
#endif
}

vec3 filter_level(vec3 place, int level, float sharpness) {
    float half_size = 0.5 * float(frame.face_size >> level);
    vec2 position = place.xy * half_size + (half_size + 0.5);
    vec2 corner = floor(position);
    vec2 weight = position - corner;
#if SHARPENED
    weight = clamp((weight - 0.5) * sharpness + 0.5, 0.0, 1.0);
#endif
    uvec4 texels =
        textureGather(cubemap, vec3((corner + (level_origin(level) + 1.0)) * frame.texel, place.z));
    return mix(mix(unpack_texel(texels.w), unpack_texel(texels.z), weight.x),
               mix(unpack_texel(texels.x), unpack_texel(texels.y), weight.x), weight.y);
}

vec3 filter_cube(vec3 direction) {
    float major = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
    vec3 place = locate_on_cube(direction, major);
    if (!sample_blends)
        return filter_level(place, frame.level, frame.sharpness);

    // A float's exponent is its base-2 logarithm, and its mantissa the way on to the next.
    float texels = sample_angle * 0.5 * float(frame.face_size) * length(direction) / major;
    int bits = floatBitsToInt(clamp(texels, 1.0, float(1 << frame.last_level)));
    int level = (bits >> 23) - 127;
    float coarser = float(bits & 0x7FFFFF) / float(0x800000);
    return mix(filter_level(place, level, texels < 1.0 ? frame.sharpness : 1.0),
               filter_level(place, min(level + 1, frame.last_level), 1.0), coarser);
}

vec4 sky(vec3 direction) {
#if HDR
    return vec4(filter_cube(direction), 1.0);
#else
    vec3 value = srgb_from_mixable(filter_cube(direction), vec3(CHANNELS));
    return vec4(LINEAR_SPACE == 1 ? srgb_to_light(value) : value, 1.0);
#endif
}
