// sky(direction): looks up the texture that renderer/cubemap.c lays out. Texels are fetched as
// plain words, and unpacked and filtered here, which llvmpipe does twice as fast as its own sampler.

uniform usampler2DArray u_cubemap;
uniform vec2 u_texel;      // one over the texture's size
uniform int u_face_size;   // of its largest level
uniform int u_level;       // the level to use; with BLENDED, the last there is
uniform float u_sharpness; // of the step from one texel to the next; 1 is bilinear

// The angle that the sample being drawn covers, in radians. Only BLENDED reads it.
float sample_angle;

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
    return vec2(u_face_size - (u_face_size >> before) + 2 * before, level > 0 ? u_face_size + 2 : 0);
}

vec3 unpack_texel(uint texel) {
#if HDR
    float scale = uintBitsToFloat((texel >> 27) + 103u << 23); // 2 ^ (exponent - 24)
    return vec3(ivec3(uvec3(texel, texel >> 9, texel >> 18) & 511u)) * scale;
#else
    ivec3 in_place = ivec3(texel & uvec3(0xFF, 0xFF00, 0xFF0000));
    return srgb_to_mixable(vec3(in_place) * (1.0 / vec3(0xFF, 0xFF00, 0xFF0000)));
#endif
}

vec3 filter_level(vec3 place, int level, float sharpness) {
    float half_size = 0.5 * float(u_face_size >> level);
    vec2 position = place.xy * half_size + (half_size + 0.5);
    vec2 corner = floor(position);
    vec2 weight = position - corner;
#if SHARPENED
    weight = clamp((weight - 0.5) * sharpness + 0.5, 0.0, 1.0);
#endif
    uvec4 texels =
        textureGather(u_cubemap, vec3((corner + (level_origin(level) + 1.0)) * u_texel, place.z));
    return mix(mix(unpack_texel(texels.w), unpack_texel(texels.z), weight.x),
               mix(unpack_texel(texels.x), unpack_texel(texels.y), weight.x), weight.y);
}

vec3 filter_cube(vec3 direction) {
    float major = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
    vec3 place = locate_on_cube(direction, major);
#if BLENDED
    // A float's exponent is its base-2 logarithm, and its mantissa the way on to the next.
    float texels = sample_angle * 0.5 * float(u_face_size) * length(direction) / major;
    int bits = floatBitsToInt(clamp(texels, 1.0, float(1 << u_level)));
    int level = (bits >> 23) - 127;
    float coarser = float(bits & 0x7FFFFF) / float(0x800000);
    return mix(filter_level(place, level, texels < 1.0 ? u_sharpness : 1.0),
               filter_level(place, min(level + 1, u_level), 1.0), coarser);
#else
    return filter_level(place, u_level, u_sharpness);
#endif
}

vec4 sky(vec3 direction) {
#if HDR
    return vec4(filter_cube(direction), 1.0);
#elif LINEAR_SPACE
    return vec4(srgb_to_light(srgb_from_mixable(filter_cube(direction))), 1.0);
#else
    return vec4(srgb_from_mixable(filter_cube(direction)), 1.0);
#endif
}
