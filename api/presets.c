#include "api/presets.h"

#include <string.h>

#include "api/shot.h"
#include "base/assets.h"
#include "sky/material_fields.h"

// A preset's properties are for its own effect, and go with it.
static bool is_overruled(const Query *explicit, const cJSON *preset, const char *name) {
    const char *effect = query_get(explicit, "effect"), *its_own = json_get_text(preset, "effect");
    bool other_effect = effect && its_own && strcmp(effect, its_own) != 0;
    return query_get(explicit, name) || shot_has_rival(explicit, name) ||
           (other_effect && g_str_has_prefix(name, PROPERTY_PREFIX));
}

static void add_unless_overruled(Query *query, const Query *explicit, const cJSON *preset) {
    for (const cJSON *member = preset ? preset->child : NULL; member; member = member->next) {
        g_autofree char *text = field_text_of_json(member);
        if (!is_overruled(explicit, preset, member->string))
            query_add(query, member->string, text);
    }
}

static bool check_preset(const cJSON *preset, Error *error) {
    if (!cJSON_IsObject(preset) || json_get(preset, "preset"))
        return fail(error, ERROR_BAD_PARAMETER, "presets",
                    "the preset %s must be an object of render parameters, without \"preset\"",
                    preset->string);
    g_autoptr(Query) query = query_new();
    g_autoptr(Query) none = query_new();
    add_unless_overruled(query, none, preset);
    Shot shot;
    return (query_check_names(query, (const Field *const[]){shot_fields, material_fields, NULL},
                              error) &&
            shot_read(query, &shot, error)) ||
           fail(error, ERROR_BAD_PARAMETER, "presets", "in the preset %s, %s", preset->string,
                error->detail);
}

Presets *presets_load(const cJSON *extra, Error *error) {
    g_autoptr(cJSON) presets =
        json_parse(bytes_of_text(asset_find("config/presets.json")->text), error);
    if (!presets)
        return NULL;
    for (const cJSON *preset = extra ? extra->child : NULL; preset; preset = preset->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(presets, preset->string);
        cJSON_AddItemToObject(presets, preset->string, cJSON_Duplicate(preset, true));
    }
    for (const cJSON *preset = presets->child; preset; preset = preset->next)
        if (!check_preset(preset, error))
            return NULL;
    return g_steal_pointer(&presets);
}

void presets_free(Presets *presets) {
    cJSON_Delete(presets);
}

cJSON *presets_describe(const Presets *presets) {
    cJSON *list = cJSON_CreateArray();
    for (const cJSON *preset = presets->child; preset; preset = preset->next) {
        cJSON *entry = cJSON_CreateObject();
        json_add_text(entry, "name", preset->string);
        for (const cJSON *member = preset->child; member; member = member->next)
            cJSON_AddItemToObject(entry, member->string, cJSON_Duplicate(member, true));
        cJSON_AddItemToArray(list, entry);
    }
    return list;
}

Query *presets_expand(const Presets *presets, const Query *query, Error *error) {
    const char *name = query_get(query, "preset");
    const cJSON *preset = name ? json_get(presets, name) : NULL;
    if (name && !preset) {
        error_set(error, ERROR_BAD_PARAMETER, "preset",
                  "there is no preset \"%.200s\"; /presets lists them", name);
        return NULL;
    }
    Query *expanded = query_new();
    FOR_EACH_PARAMETER (parameter, query) {
        if (*parameter->value)
            query_add(expanded, parameter->name, parameter->value);
    }
    add_unless_overruled(expanded, query, preset);
    return expanded;
}
