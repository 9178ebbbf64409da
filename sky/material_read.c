// Reads a material's JSON, in our spelling, the WeChat engine's or Unity's.
#include "sky/material_fields.h"

#include <math.h>

static const struct {
    const char *theirs, *ours;
} engine_keys[] = {
    {"_TintColor", "tint"},
    {"_Tint", "tint"},
    {"_Exposure", "exposure"},
    {"_Rotation", "rotation"},
};

typedef struct {
    Material *material;
    FieldSet given;
    bool engine_rotation; // in radians, unless the material is Unity's
    bool unity;
} Reading;

static bool same_key(const char *a, const char *b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

static const Field *find_field(const char *key) {
    for (size_t i = 0; i < G_N_ELEMENTS(engine_keys); i++)
        if (same_key(key, engine_keys[i].theirs))
            return fields_find(material_fields, engine_keys[i].ours);
    g_autofree char *lower = g_ascii_strdown(key, -1);
    return fields_find(material_fields, lower);
}

bool material_has_key(const char *key) {
    return find_field(key) || same_key(key, "properties");
}

static bool refuse_key(const char *key, Error *error) {
    const char *nearest = fields_nearest((const Field *const[]){material_fields, NULL}, key);
    for (size_t i = 0; i < G_N_ELEMENTS(engine_keys) && *key == '_'; i++)
        if (spelling_distance(key, engine_keys[i].theirs) <= spelling_distance(key, nearest))
            nearest = engine_keys[i].theirs;
    if (spelling_distance(key, "properties") < spelling_distance(key, nearest))
        nearest = "properties";
    return fail(error, ERROR_BAD_MATERIAL, key,
                "\"%.200s\" is not a material key; the nearest is \"%s\"", key, nearest);
}

static bool read_properties(const cJSON *properties, Material *material, Error *error) {
    if (!cJSON_IsObject(properties) && !cJSON_IsNull(properties))
        return fail(error, ERROR_BAD_MATERIAL, "properties",
                    "properties must be an object, such as {\"_Height\": 0.2}");
    for (const cJSON *member = properties->child; member; member = member->next) {
        g_autofree char *text = field_text_of_json(member);
        if (!cJSON_IsNull(member) &&
            !material_parse_property(material, member->string, text, error))
            return false;
    }
    return true;
}

static bool read_key(Reading *reading, const char *key, const cJSON *value, Error *error) {
    if (same_key(key, "properties"))
        return read_properties(value, reading->material, error);
    const Field *field = find_field(key);
    if (!field)
        return refuse_key(key, error);
    if (reading->given & field_bit(material_fields, field))
        return fail(error, ERROR_BAD_MATERIAL, key, "\"%s\" sets %s a second time; keep one", key,
                    field->name);
    reading->given |= field_bit(material_fields, field);
    reading->engine_rotation |= same_key(key, "_Rotation");
    reading->unity |= same_key(key, "_Tint");
    Field as_spelled = *field;
    as_spelled.name = key;
    return field_parse_json(&as_spelled, value, reading->material, error);
}

static bool read_shader_properties(Reading *reading, const cJSON *list, Error *error) {
    if (!cJSON_IsArray(list))
        return fail(error, ERROR_BAD_MATERIAL, list->string, "%s must be an array", list->string);
    for (const cJSON *entry = list->child; entry; entry = entry->next) {
        const char *key = cJSON_GetStringValue(cJSON_GetObjectItem(entry, "key"));
        const cJSON *value = cJSON_GetObjectItem(entry, "default");
        if (!key || !value)
            return fail(error, ERROR_BAD_MATERIAL, list->string,
                        "each of %s needs a \"key\" and a \"default\"", list->string);
        if (!read_key(reading, key, value, error))
            return false;
    }
    return true;
}

static bool settle_rotation(const Reading *reading, Error *error) {
    double *rotation = &reading->material->rotation;
    if (!reading->engine_rotation || reading->unity)
        return true;
    if (fabs(*rotation) > 2 * G_PI + 0.001) // 6.2832 is a full turn as people write it
        return fail(error, ERROR_BAD_MATERIAL, "_Rotation",
                    "_Rotation is in radians, and %g is more than a full turn; for degrees, write "
                    "\"rotation\", or put Unity's \"_Tint\" beside it",
                    *rotation);
    *rotation *= 180 / G_PI;
    return true;
}

static bool read_object(const cJSON *json, Material *material, Error *error) {
    if (!cJSON_IsObject(json))
        return fail(error, ERROR_BAD_MATERIAL, NULL,
                    "a material is a JSON object, such as {\"exposure\": 1.2}");
    Reading reading = {.material = material};
    const cJSON *list = cJSON_GetObjectItem(json, "shaderProperties");
    if (list && !read_shader_properties(&reading, list, error))
        return false;
    for (const cJSON *member = json->child; member; member = member->next) {
        bool effect_section = list && !material_has_key(member->string);
        if (!effect_section && !read_key(&reading, member->string, member, error))
            return false;
    }
    return settle_rotation(&reading, error) && material_check(material, error);
}

static bool blame_material(Error *error) {
    return fail(error, ERROR_BAD_MATERIAL, *error->field ? error->field : "material", "%s",
                error->detail);
}

bool material_from_json(const cJSON *json, Material *material, Error *error) {
    *material = material_default();
    return read_object(json, material, error) || blame_material(error);
}

bool material_parse(Bytes text, Material *material, Error *error) {
    g_autoptr(cJSON) json = json_parse(text, error);
    return json ? material_from_json(json, material, error) : blame_material(error);
}
