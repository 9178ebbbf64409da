// A view and a material as two 3x3 matrices. They are all that is left of an engine's box that
// follows the camera: the sky is infinitely far, so only directions matter.
#pragma once

#include <cglm/types.h>

#include "renderer/view.h"
#include "sky/material.h"

// From a point (x, y, 1) of the picture, whose edges are at -1 and 1 and whose y points up, to a
// ray of a camera that looks down -Z. For a view that has passed view_check().
void camera_lens(const View *view, mat3 lens);

// From a ray of that camera to the direction in which the sky is looked up.
void camera_to_sky(const View *view, const Material *material, mat3 to_sky);

// Whether the sky is drawn with the engines' stand-in for an orthographic projection.
bool camera_is_ortho(const View *view);

// The parts of an engine's matrices that act on directions, inverted, at some positive scale.
// False if there is no inverse.
bool camera_invert_view(const EngineMatrix *view, mat3 inverse);
bool camera_invert_proj(const EngineMatrix *proj, mat3 inverse);
