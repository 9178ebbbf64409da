// A material as text: its table of keys, and JSON in our spelling or an engine's.
#pragma once

#include "base/fields.h"
#include "sky/material.h"

// Every member of Material but its properties.
extern const Field material_fields[];

Material material_default(void);

// Refuses, as `bad_parameter`, what the table's ranges cannot.
bool material_check(const Material *material, Error *error);

// The one of that name, in any letter case, or NULL.
const Property *property_find(const Property *properties, int count, const char *name);

// Adds a new property, from 1 to 4 numbers with commas between. Fails as `bad_parameter`.
bool material_parse_property(Material *material, const char *name, const char *text, Error *error);

// Adds or replaces one. Fails as `bad_parameter` if there is no room.
bool material_set_property(Material *material, const Property *property, Error *error);

// Whether a material's JSON may have this key, in any spelling.
bool material_has_key(const char *key);

// These fail as `bad_material`, naming the key.
bool material_parse(Bytes text, Material *material, Error *error);
bool material_from_json(const cJSON *json, Material *material, Error *error);

// Tint, exposure and rotation, and whatever else is not the default.
cJSON *material_to_json(const Material *material);
