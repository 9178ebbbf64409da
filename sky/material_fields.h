// A material as text: its table of keys, and JSON in our spelling or an engine's.
#pragma once

#include "base/fields.h"
#include "sky/material.h"

// Every member of Material but its properties.
extern const Field material_fields[];

Material material_default(void);

// Refuses, as `bad_parameter`, what the table's ranges cannot.
bool material_check(const Material *material, Error *error);

// Adds or replaces a property, from 1 to 4 numbers with commas between. Fails as `bad_parameter`.
bool material_parse_property(Material *material, const char *name, const char *text, Error *error);
bool material_set_property(Material *material, const Property *property, Error *error);

// These fail as `bad_material`, naming the key.
bool material_parse(Bytes text, Material *material, Error *error);
bool material_from_json(const cJSON *json, Material *material, Error *error);

// Tint, exposure and rotation, and whatever else is not the default.
cJSON *material_to_json(const Material *material);
