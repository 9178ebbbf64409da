// Named sets of render parameters: those of config/presets.json, and the operator's.
#pragma once

#include "api/query.h"

typedef cJSON Presets;

// `extra` may be NULL, and wins over a built-in preset of the same name. Each is checked now.
Presets *presets_load(const cJSON *extra, Error *error);
void presets_free(Presets *presets);

// [{"name": ..., and its parameters}]
cJSON *presets_describe(const Presets *presets);

// A copy of the query, with whatever its preset adds that it neither gives nor contradicts.
Query *presets_expand(const Presets *presets, const Query *query, Error *error);
