// Builds the shaders in shaders/ into programs. Each variant holds only the arithmetic that its
// pictures need, since llvmpipe pays for both sides of every branch.
#pragma once

#include "renderer/effects.h"
#include "renderer/egl.h"
#include "renderer/view.h"

typedef struct {
    const Effect *effect;
    Projection projection;
    Tonemap tonemap;
    bool hdr;          // the kind of texel
    bool linear_space; // the material works on light, not on stored values
    bool blended;      // each sample chooses between levels
    bool sharpened;    // the filter is not plain bilinear
    bool supersampled;
    bool probes;
    bool floats; // it writes linear light, not bytes
} Variant;

// The programs of one context. A program holds its uniforms' values, so contexts share none.
typedef struct Programs Programs;

// The more contexts there are, the fewer programs each keeps.
Programs *programs_new(int contexts);
void programs_free(Programs *programs);

// These compile it the first time, and give 0 with the compiler's message if that fails.
GLuint programs_picture(Programs *programs, const Variant *variant, Error *error);
GLuint programs_release(Programs *programs, Error *error);
