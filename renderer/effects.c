#include "renderer/effects.h"

#include "base/assets.h"
#include "renderer/effect_source.h"
#include "sky/material_fields.h"

static const char BUILT_IN_FOLDER[] = "config/effects/", MANIFEST[] = "Effect.json";

// By the number of values, less one.
static const char *const types[] = {"Float", "Vector2", "Vector3", "Vector4"};

// Gives a file's text, for g_free().
typedef char *FileReader(const char *path, Error *error);

static char *read_asset(const char *path, Error *error) {
    const Asset *asset = asset_find(path);
    if (!asset)
        error_set(error, ERROR_INTERNAL, NULL, "%s is not in the binary", path);
    return asset ? g_strdup(asset->text) : NULL;
}

static char *read_from_disk(const char *path, Error *error) {
    g_autoptr(GError) why = NULL;
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, &why))
        error_set(error, ERROR_INTERNAL, NULL, "%s", why->message);
    return text;
}

static void effect_free(void *data) {
    Effect *effect = data;
    g_free(effect->source);
    g_free(effect);
}

// Like a material, a manifest may have its keys in any letter case and its numbers in quotes.
static const char *get_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static bool read_default(const cJSON *json, Property *property) {
    if (!json)
        return true;
    g_autofree char *text = field_text_of_json(json);
    return numbers_parse(text, property->values, property->count) == property->count;
}

static bool add_property(Effect *effect, const cJSON *json, Error *error) {
    const char *key = get_text(json, "key"), *type = get_text(json, "type");
    if (effect->property_count == MAX_PROPERTIES)
        return fail(error, ERROR_INTERNAL, NULL, "it has more than %d properties", MAX_PROPERTIES);
    if (!key || strlen(key) >= MAX_NAME_BYTES ||
        !g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*$", key, G_REGEX_DOLLAR_ENDONLY, 0))
        return fail(error, ERROR_INTERNAL, NULL,
                    "each property needs a \"key\" that is a GLSL name of under %d characters",
                    MAX_NAME_BYTES);
    if (property_find(effect->properties, effect->property_count, key))
        return fail(error, ERROR_INTERNAL, NULL, "it has the property %s twice", key);

    Property *property = &effect->properties[effect->property_count++];
    g_strlcpy(property->name, key, sizeof property->name);
    for (int i = 0; type && i < (int)G_N_ELEMENTS(types); i++)
        if (g_ascii_strcasecmp(type, types[i]) == 0)
            property->count = i + 1;
    if (!property->count)
        return fail(error, ERROR_INTERNAL, NULL,
                    "the \"type\" of %s must be Float, Vector2, Vector3 or Vector4", key);
    if (!read_default(cJSON_GetObjectItem(json, "default"), property))
        return fail(error, ERROR_INTERNAL, NULL,
                    "the \"default\" of %s must be a list of %d numbers", key, property->count);
    return true;
}

static bool read_effect(Effect *effect, const char *folder, FileReader *read, Error *error) {
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL), *text = read(path, error);
    g_autoptr(cJSON) json = text ? json_parse(bytes_of_text(text), error) : NULL;
    if (!json)
        return false;
    const cJSON *properties = cJSON_GetObjectItem(json, "shaderProperties"), *property;
    cJSON_ArrayForEach (property, properties)
        if (!add_property(effect, property, error))
            return false;

    const char *shader = get_text(cJSON_GetArrayItem(cJSON_GetObjectItem(json, "passes"), 0), "ps");
    if (!shader)
        return fail(error, ERROR_INTERNAL, NULL, "passes[0].ps must name its GLSL file");
    g_autofree char *shader_path = g_build_filename(folder, shader, NULL);
    g_autofree char *glsl = read(shader_path, error);
    if (glsl)
        effect->source = effect_source(glsl, effect->properties, effect->property_count, error);
    return effect->source;
}

static bool add_effect(GTree *effects, const char *folder, FileReader *read, Error *error) {
    g_autofree char *name = g_path_get_basename(folder);
    if (strlen(name) >= MAX_NAME_BYTES)
        return fail(error, ERROR_INTERNAL, NULL, "%s: an effect's name must be under %d bytes",
                    folder, MAX_NAME_BYTES);
    Effect *effect = g_new0(Effect, 1);
    g_strlcpy(effect->name, name, sizeof effect->name);
    g_tree_replace(effects, effect->name, effect);
    return read_effect(effect, folder, read, error) ||
           fail(error, ERROR_INTERNAL, NULL, "%s/%s: %s", folder, MANIFEST, error->detail);
}

static bool add_built_in(GTree *effects, Error *error) {
    for (const Asset *asset = assets; asset->path; asset++) {
        g_autofree char *folder = g_path_get_dirname(asset->path);
        if (g_str_has_prefix(asset->path, BUILT_IN_FOLDER) &&
            g_str_has_suffix(asset->path, MANIFEST) &&
            !add_effect(effects, folder, read_asset, error))
            return false;
    }
    return true;
}

static bool add_folder(GTree *effects, const char *parent, Error *error) {
    g_autoptr(GError) why = NULL;
    g_autoptr(GDir) directory = g_dir_open(parent, 0, &why);
    if (!directory)
        return fail(error, ERROR_INTERNAL, NULL, "cannot read the effects: %s", why->message);
    for (const char *name; (name = g_dir_read_name(directory));) {
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        if (strcmp(name, MANIFEST) == 0)
            return fail(error, ERROR_INTERNAL, NULL,
                        "%s is itself an effect; give the folder that holds it", parent);
        if (name[0] != '.' && g_file_test(folder, G_FILE_TEST_IS_DIR) &&
            !add_effect(effects, folder, read_from_disk, error))
            return false;
    }
    return true;
}

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *context) {
    return strcmp(a, b);
}

GTree *effects_load(const char *folder, Error *error) {
    g_autoptr(GTree) effects = g_tree_new_full(compare_names, NULL, NULL, effect_free);
    if (!add_built_in(effects, error) || (folder && !add_folder(effects, folder, error)))
        return NULL;
    return g_steal_pointer(&effects);
}

const Property *effect_value(const Property *property, const Material *material) {
    const Property *given =
        property_find(material->properties, material->property_count, property->name);
    return given && given->count == property->count ? given : property;
}

static void append_name(GString *list, const char *name) {
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
}

static bool check_property(const Effect *effect, const Property *given, Error *error) {
    const Property *known = property_find(effect->properties, effect->property_count, given->name);
    if (known)
        return known->count == given->count ||
               fail(error, ERROR_BAD_MATERIAL, given->name,
                    "the property %s is a %s, so it takes %d number%s, not %d", given->name,
                    types[known->count - 1], known->count, known->count > 1 ? "s" : "",
                    given->count);
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < effect->property_count; i++)
        append_name(names, effect->properties[i].name);
    return fail(error, ERROR_BAD_MATERIAL, given->name,
                "the effect %s has no property %s; it has %s", effect->name, given->name,
                names->len ? names->str : "none");
}

bool effects_check_material(GTree *effects, const Material *material, Error *error) {
    const Effect *effect = g_tree_lookup(effects, material->effect);
    if (!effect) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (GTreeNode *node = g_tree_node_first(effects); node; node = g_tree_node_next(node))
            append_name(names, g_tree_node_key(node));
        return fail(error, ERROR_BAD_MATERIAL, "effect",
                    "no effect is named \"%s\"; those installed are %s", material->effect,
                    names->str);
    }
    for (int i = 0; i < material->property_count; i++)
        if (!check_property(effect, &material->properties[i], error))
            return false;
    return true;
}

static cJSON *describe_effect(const Effect *effect) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", effect->name);
    cJSON *properties = cJSON_AddArrayToObject(json, "properties");
    for (int i = 0; i < effect->property_count; i++) {
        const Property *property = &effect->properties[i];
        cJSON *item = cJSON_CreateObject();
        json_add_text(item, "name", property->name);
        json_add_text(item, "type", types[property->count - 1]);
        cJSON_AddItemToObject(item, "default",
                              cJSON_CreateDoubleArray(property->values, property->count));
        cJSON_AddItemToArray(properties, item);
    }
    return json;
}

cJSON *effects_describe(GTree *effects) {
    cJSON *list = cJSON_CreateArray();
    for (GTreeNode *node = g_tree_node_first(effects); node; node = g_tree_node_next(node))
        cJSON_AddItemToArray(list, describe_effect(g_tree_node_value(node)));
    return list;
}
