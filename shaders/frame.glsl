// An effect is linked with these shaders, and its properties may well have these names.
#define frame skyboxd_frame
#define cubemap skyboxd_cubemap
#define irradiance skyboxd_irradiance
#define strip skyboxd_strip

// What the shaders know about the strip being drawn. renderer/frame.h says what each member is.
layout(std140, binding = 0) uniform skyboxd_Frame {
    mat3 to_sky, camera;
    vec4 background;
    vec3 gain;
    float spacing;
    vec2 scale, offset, texel;
    vec2 chrome, matte, corner;
    float radius, first_row, rows, pitch, sharpness;
    int face_size, level, last_level, grid;
} frame;
