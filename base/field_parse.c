// Values on their way in, as people type them.
#include "base/fields.h"

#include <math.h>
#include <string.h>

static bool parse_number(const char *start, size_t length, double *number) {
    char text[64];
    if (length >= sizeof text)
        return false;
    memcpy(text, start, length);
    text[length] = '\0';
    // A query turns the plus of 1e+3 into a space.
    g_strdelimit(g_strstrip(text), " ", '+');
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && !strpbrk(text, "xX") && isfinite(*number);
}

int numbers_parse(const char *text, double *numbers, int most) {
    for (int count = 0; count < most; count++) {
        size_t length = strcspn(text, ",");
        if (!parse_number(text, length, &numbers[count]))
            return 0;
        if (!text[length])
            return count + 1;
        text += length + 1;
    }
    return 0;
}

static bool in_range(const Field *field, const double *numbers, int count) {
    for (int i = 0; i < count; i++)
        if (field->exclusive ? numbers[i] <= field->min || numbers[i] >= field->max
                             : numbers[i] < field->min || numbers[i] > field->max)
            return false;
    return true;
}

static bool parse_choice(const char *const *choices, const char *text, int *index) {
    for (*index = 0; choices[*index]; ++*index)
        if (g_ascii_strcasecmp(choices[*index], text) == 0)
            return true;
    return false;
}

static bool parse_bool(const char *text, bool *value) {
    int index;
    bool known = parse_choice((const char *const[]){"false", "true", "0", "1", NULL}, text, &index);
    *value = index % 2;
    return known;
}

static bool parse_integer(const Field *field, const char *text, int *value) {
    double number;
    if (!numbers_parse(text, &number, 1) || !in_range(field, &number, 1) || number != floor(number))
        return false;
    *value = (int)number;
    return !field->choices || g_strv_contains(field->choices, text);
}

static bool parse_numbers(const Field *field, const char *text, double *values) {
    if (field->word && g_ascii_strcasecmp(field->word, text) == 0) {
        *values = field->word_value;
        return true;
    }
    int count = (int)(field->size / sizeof(double));
    return numbers_parse(text, values, count) == count && in_range(field, values, count);
}

static bool parse_color(const Field *field, const char *text, double *value) {
    double color[4] = {0, 0, 0, 1};
    const char *hex = text + (*text == '#');
    size_t digits = strspn(hex, "0123456789abcdefABCDEF");
    if (!hex[digits] && (digits == 6 || digits == 8)) {
        for (size_t i = 0; i < digits; i += 2)
            color[i / 2] =
                (g_ascii_xdigit_value(hex[i]) * 16 + g_ascii_xdigit_value(hex[i + 1])) / 255.0;
    } else if (numbers_parse(text, color, 4) < 3) {
        return false;
    }
    memcpy(value, color, field->size);
    return in_range(field, color, (int)(field->size / sizeof(double)));
}

static bool parse_object(const char *text, cJSON **value) {
    cJSON_Delete(*value);
    *value = json_parse(bytes_of_text(text), &(Error){0});
    return cJSON_IsObject(*value);
}

static bool parse_value(const Field *field, const char *text, void *value) {
    switch (field->kind) {
    case FIELD_BOOL:
        return parse_bool(text, value);
    case FIELD_INTEGER:
        return parse_integer(field, text, value);
    case FIELD_NUMBER:
    case FIELD_NUMBERS:
        return parse_numbers(field, text, value);
    case FIELD_COLOR:
        return parse_color(field, text, value);
    case FIELD_CHOICE:
        return parse_choice(field->choices, text, value);
    case FIELD_TEXT:
        return g_strlcpy(value, text, field->size) < field->size;
    case FIELD_OBJECT:
        return parse_object(text, value);
    }
    return false;
}

static bool refuse(const Field *field, const char *text, Error *error) {
    g_autofree char *expected = field_describe(field);
    if (field->kind == FIELD_TEXT) // not repeated, since it may be a secret
        return fail(error, ERROR_BAD_PARAMETER, field->name, "%s must be %s", field->name,
                    expected);
    return fail(error, ERROR_BAD_PARAMETER, field->name, "%s must be %s, not \"%.200s\"",
                field->name, expected, text);
}

bool field_parse(const Field *field, const char *text, void *target, Error *error) {
    g_autofree char *bare = g_strstrip(g_strdup(text));
    const char *typed = field->kind == FIELD_TEXT ? text : bare;
    return parse_value(field, typed, (char *)target + field->offset) || refuse(field, text, error);
}

// NULL for what is no string, number or boolean.
static char *text_of_scalar(const cJSON *value) {
    if (cJSON_IsString(value))
        return g_strdup(value->valuestring);
    if (cJSON_IsNumber(value) && !isfinite(value->valuedouble))
        return g_strdup("infinity");
    return cJSON_IsNumber(value) || cJSON_IsBool(value) ? json_print(value) : NULL;
}

static char *text_of_list(const cJSON *list) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const cJSON *item = list->child; item; item = item->next) {
        g_autofree char *piece = text_of_scalar(item);
        if (!piece || strchr(piece, ',')) // "0,5" must not pass for two numbers
            return NULL;
        g_string_append_printf(text, "%s%s", piece, item->next ? "," : "");
    }
    return text->len ? g_strdup(text->str) : NULL;
}

char *field_text_of_json(const cJSON *value) {
    char *text = cJSON_IsArray(value) ? text_of_list(value) : text_of_scalar(value);
    return text ? text : json_print(value);
}

// {"w": 1, "x": 0, ...} as text in the order of `components`; the last of those may be left out.
static char *text_of_components(const char *components, const cJSON *object) {
    g_autoptr(cJSON) ordered = cJSON_CreateArray();
    for (const cJSON *member; *components; components++) {
        if (!(member = cJSON_GetObjectItem(object, (char[]){*components, '\0'})))
            break;
        cJSON_AddItemToArray(ordered, cJSON_Duplicate(member, false));
    }
    bool all_used = cJSON_GetArraySize(ordered) == cJSON_GetArraySize(object);
    return all_used ? text_of_list(ordered) : NULL;
}

bool field_parse_json(const Field *field, const cJSON *value, void *target, Error *error) {
    if (cJSON_IsNull(value))
        return true;
    g_autofree char *text = field->kind == FIELD_OBJECT ? json_print(value)
                            : cJSON_IsArray(value)      ? text_of_list(value)
                            : field->components && cJSON_IsObject(value)
                                ? text_of_components(field->components, value)
                                : text_of_scalar(value);
    if (text)
        return field_parse(field, text, target, error);
    g_autofree char *printed = json_print(value);
    return refuse(field, printed, error);
}
