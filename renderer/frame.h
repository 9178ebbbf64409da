// What the shaders know about the strip being drawn: shaders/frame.glsl, in std140 layout.
#pragma once

#include <cglm/types.h>

typedef struct {
    vec4 to_sky[3];     // columns; from the projection's rays to the sky's directions
    vec4 camera[3];     // the same from the camera's rays
    vec4 background;    // a colour of the picture
    vec3 gain;          // tint and exposure
    float spacing;      // between samples, on the projection's plane
    vec2 scale, offset; // from a pixel's position to that plane
    vec2 texel;         // one over the texture's size
    vec2 chrome, matte; // the probes' centres, in pixels
    vec2 corner;        // of the patch being drawn, in batches and rows of its strip
    float radius;       // the probes'
    float first_row;    // the strip's, in the picture
    float rows;         // the patch's
    float pitch;        // batches across the strip
    float sharpness;    // of the step from one texel to the next; 1 is bilinear
    int face_size;      // of the texture's largest level
    int level;          // the one to use where samples do not choose, counted from that
    int last_level;
    int grid; // samples along each side of a pixel
} Frame;
