// OpenGL with no window system: an EGL display on one device, and contexts that share objects.
#pragma once

#include <glad/gl.h>

#include "base/error.h"

typedef struct Egl Egl;
typedef struct GlContext GlContext;

// Opens the best device, or with `software` Mesa's llvmpipe, and loads OpenGL's functions.
// It may set LP_NUM_THREADS, so call it before there are other threads.
Egl *egl_open(bool software, Error *error);

// Call it once every context is destroyed. Accepts NULL.
void egl_close(Egl *egl);

// The device's name and its driver's version.
const char *egl_describe(const Egl *egl);

// The longest side that a texture may have.
int egl_max_texture_side(const Egl *egl);

// An OpenGL 4.3 or later core context with no surface, made current on the calling thread. All the
// contexts of a display share their textures.
GlContext *egl_enter(Egl *egl, Error *error);

// The same, but it shares nothing: Mesa lets contexts that share read back only one at a time.
GlContext *egl_enter_alone(Egl *egl, Error *error);

// Puts the calling thread's context aside, and takes one up again on any thread.
void egl_suspend(Egl *egl);
bool egl_resume(Egl *egl, GlContext *context, Error *error);

// Destroys the calling thread's context. Accepts NULL.
void egl_leave(Egl *egl, GlContext *context);

// Whether OpenGL has reported nothing since the last check. Lack of memory is `busy`.
bool gl_check(const char *doing, Error *error);
