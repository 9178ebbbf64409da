#include "sky/material_fields.h"

const Field material_fields[] = {
    {"tint", MEMBER(Material, tint), FIELD_COLOR, "0.5,0.5,0.5", .max = 10, .components = "rgba",
     .help = "Multiplies the colours; 0.5 is neutral."},
    {"exposure", MEMBER(Material, exposure), FIELD_NUMBER, "1", .max = 1e9, .word = "auto",
     .word_value = EXPOSURE_AUTO, .help = "Multiplies the brightness."},
    {"rotation", MEMBER(Material, rotation), FIELD_NUMBER, "0", .min = -1e9, .max = 1e9,
     .help = "Degrees about the sky's vertical axis."},
    {"orientation", MEMBER(Material, orientation), FIELD_NUMBERS, "0,0,0,1", .min = -1e9,
     .max = 1e9, .components = "xyzw", .help = "A quaternion x,y,z,w that turns the whole box."},
    {"filter", MEMBER(Material, filter), FIELD_CHOICE, "linear",
     .choices = (const char *const[]){"linear", "nearest", NULL},
     .help = "nearest keeps pixel art crisp when it is magnified."},
    {"color_space", MEMBER(Material, color_space), FIELD_CHOICE, "gamma",
     .choices = (const char *const[]){"gamma", "linear", NULL},
     .help = "Where tint and exposure apply. HDR skies are always linear."},
    {"tonemap", MEMBER(Material, tonemap), FIELD_CHOICE, "neutral",
     .choices = (const char *const[]){"neutral", "aces", "agx", "none", NULL},
     .help = "How an HDR sky's light is brought into a picture's range."},
    {"effect", MEMBER(Material, effect), FIELD_TEXT, DEFAULT_EFFECT,
     .help = "An installed shader."},
    {0},
};

// The first rows, which a record always shows.
enum { SHOWN_FIELDS = 3 };

Material material_default(void) {
    Material material = {0};
    fields_set_defaults(material_fields, &material);
    return material;
}

bool material_check(const Material *material, Error *error) {
    const double *q = material->orientation;
    return q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] > 1e-12 ||
           fail(error, ERROR_BAD_PARAMETER, "orientation",
                "orientation is all zeros, which is no turn; x,y,z,w = 0,0,0,1 leaves the box be");
}

const Property *property_find(const Property *properties, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (g_ascii_strcasecmp(properties[i].name, name) == 0)
            return &properties[i];
    return NULL;
}

bool material_set_property(Material *material, const Property *property, Error *error) {
    const Property *old =
        property_find(material->properties, material->property_count, property->name);
    int index = old ? (int)(old - material->properties) : material->property_count;
    if (index == MAX_PROPERTIES)
        return fail(error, ERROR_BAD_PARAMETER, property->name,
                    "%s is one property too many; a material has at most %d", property->name,
                    MAX_PROPERTIES);
    material->properties[index] = *property;
    material->property_count = MAX(material->property_count, index + 1);
    return true;
}

bool material_parse_property(Material *material, const char *name, const char *text, Error *error) {
    Property property = {0};
    if (!*name || g_strlcpy(property.name, name, sizeof property.name) >= sizeof property.name)
        return fail(error, ERROR_BAD_PARAMETER, name, "a property's name is 1 to %d bytes long",
                    MAX_NAME_BYTES - 1);
    if (property_find(material->properties, material->property_count, name))
        return fail(error, ERROR_BAD_PARAMETER, name, "the property %s is given twice; keep one",
                    name);
    property.count = numbers_parse(text, property.values, G_N_ELEMENTS(property.values));
    bool fits_a_float = true;
    for (int i = 0; i < property.count; i++)
        fits_a_float &= ABS(property.values[i]) <= G_MAXFLOAT;
    if (property.count == 0 || !fits_a_float)
        return fail(error, ERROR_BAD_PARAMETER, name,
                    "the property %s must be 1 to 4 numbers, not \"%.200s\"", name, text);
    return material_set_property(material, &property, error);
}

cJSON *material_to_json(const Material *material) {
    cJSON *json = cJSON_CreateObject();
    Material plain = material_default();
    FOR_EACH_FIELD (field, material_fields) {
        g_autoptr(cJSON) value = field_to_json(field, material);
        g_autoptr(cJSON) usual = field_to_json(field, &plain);
        if (field - material_fields < SHOWN_FIELDS || !cJSON_Compare(value, usual, true))
            cJSON_AddItemToObject(json, field->name, g_steal_pointer(&value));
    }
    cJSON *values = material->property_count ? cJSON_AddObjectToObject(json, "properties") : NULL;
    for (int i = 0; i < material->property_count; i++) {
        const Property *property = &material->properties[i];
        cJSON_AddItemToObject(values, property->name,
                              cJSON_CreateDoubleArray(property->values, property->count));
    }
    return json;
}
