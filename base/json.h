// cJSON, made strict: what it would silently cut, drop or pass on broken is refused or mended.
#pragma once

#include <cjson/cJSON.h>
#include <glib.h>

#include "base/bytes.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

// Parses one whole UTF-8 document, with or without a BOM. Broken JSON is `bad_request`, with its
// line and column; so is a key that an object has twice.
cJSON *json_parse(Bytes text, Error *error);

// Compact text, for g_free().
char *json_print(const cJSON *value);

// A string value in which bytes that are not UTF-8 are replaced.
cJSON *json_create_text(const char *text);
void json_add_text(cJSON *object, const char *key, const char *text);

// A member, or NULL. These all accept a NULL object.
const cJSON *json_get(const cJSON *object, const char *key);
// A string member, or NULL.
const char *json_get_text(const cJSON *object, const char *key);
// Whether there is a number member from `min` to `max`, which goes in `*value`.
bool json_get_number(const cJSON *object, const char *key, double min, double max, double *value);
bool json_get_int(const cJSON *object, const char *key, int min, int max, int *value);
