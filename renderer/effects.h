// The installed effects: those in the binary, and the operator's. They never change once loaded.
#pragma once

#include "base/json.h"
#include "sky/material.h"

typedef struct {
    char name[MAX_NAME_BYTES];
    char *source; // its properties' declarations, then its GLSL
    int property_count;
    Property properties[MAX_PROPERTIES]; // with their defaults
} Effect;

// Effects by name. One in `folder`, which may be NULL, replaces a built-in one of the same name.
GTree *effects_load(const char *folder, Error *error);

// The material's value for one of its effect's properties, or else the default.
const Property *effect_value(const Property *property, const Material *material);

// As renderer_check_material() and renderer_describe_effects().
bool effects_check_material(GTree *effects, const Material *material, Error *error);
cJSON *effects_describe(GTree *effects);
