// An effect is linked with these shaders, and shares any global of the same name.
#define frame skyboxd_frame
#define cubemap skyboxd_cubemap
#define irradiance skyboxd_irradiance
#define strip skyboxd_strip
#define BATCH skyboxd_BATCH
#define CHANNELS skyboxd_CHANNELS
#define MIXABLE_TOE skyboxd_MIXABLE_TOE
#define MIXABLE_BEND skyboxd_MIXABLE_BEND
#define current_sight skyboxd_current_sight
#define current_blended skyboxd_current_blended
#define current_value skyboxd_current_value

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
