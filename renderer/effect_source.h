// From an effect's GLSL, as its author wrote it, to a shader that compiles.
#pragma once

#include "base/error.h"
#include "sky/material.h"

// Declares sky(), and each property that the GLSL does not declare itself. For g_free(), or NULL if
// the GLSL would draw wrongly.
char *effect_source(const char *glsl, const Property *properties, int count, Error *error);
