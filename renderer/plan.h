// All that is decided about a picture before any texel is read. It follows from the drawing and
// the limits alone, never from what is cached, so one request always gives one picture.
#pragma once

#include "renderer/cubemap.h"
#include "renderer/frame.h"
#include "renderer/programs.h"

// The largest texture that may be made.
typedef struct {
    size_t bytes;
    int side;
} TextureLimits;

typedef struct {
    CubemapShape shape;
    Variant variant;
    const Material *material;
    int width, height;
    Frame frame;
} Plan;

// The plan borrows the drawing's material.
Plan plan_drawing(const Drawing *drawing, const Effect *effect, TextureLimits limits);

// A plan to draw the same sky from the same texture, as a small cross of the unturned box in linear
// light.
Plan plan_survey(const Plan *picture);
