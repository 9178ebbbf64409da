// Tables as a whole, and values on their way out.
#include "base/fields.h"

#include <string.h>

const Field *fields_find(const Field *table, const char *name) {
    FOR_EACH_FIELD (field, table) {
        if (strcmp(field->name, name) == 0)
            return field;
    }
    return NULL;
}

int spelling_distance(const char *a, const char *b) {
    enum { LONGEST = 40 };
    int a_length = (int)strnlen(a, LONGEST), b_length = (int)strnlen(b, LONGEST);
    int row[LONGEST + 1];
    for (int j = 0; j <= LONGEST; j++)
        row[j] = j;
    for (int i = 0; i < a_length; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < b_length; j++) {
            int replaced = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j]));
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], row[j + 1]) + 1);
        }
    }
    return row[b_length];
}

const char *fields_nearest(const Field *const *tables, const char *name) {
    const char *nearest = NULL;
    for (; *tables; tables++) {
        FOR_EACH_FIELD (field, *tables) {
            if (!nearest || spelling_distance(field->name, name) < spelling_distance(nearest, name))
                nearest = field->name;
        }
    }
    return nearest;
}

void fields_set_defaults(const Field *table, void *target) {
    FOR_EACH_FIELD (field, table) {
        Error error;
        memset((char *)target + field->offset, 0, field->size);
        if (field->fallback && !field_parse(field, field->fallback, target, &error))
            g_error("a bad default: %s", error.detail);
    }
}

void fields_copy(const Field *table, FieldSet which, const void *from, void *to) {
    FOR_EACH_FIELD (field, table) {
        if (which & field_bit(table, field))
            memcpy((char *)to + field->offset, (const char *)from + field->offset, field->size);
    }
}

void fields_fingerprint(const Field *table, const void *target, GString *bytes) {
    FOR_EACH_FIELD (field, table) {
        const char *value = (const char *)target + field->offset;
        size_t size = field->kind == FIELD_TEXT ? strlen(value) + 1 : field->size;
        g_string_append_len(bytes, value, (gssize)size);
    }
}

cJSON *field_to_json(const Field *field, const void *target) {
    const void *value = (const char *)target + field->offset;
    switch (field->kind) {
    case FIELD_BOOL:
        return cJSON_CreateBool(*(const bool *)value);
    case FIELD_INTEGER:
        return cJSON_CreateNumber(*(const int *)value);
    case FIELD_NUMBER:
        if (field->word && *(const double *)value == field->word_value)
            return cJSON_CreateString(field->word);
        return cJSON_CreateNumber(*(const double *)value);
    case FIELD_NUMBERS:
    case FIELD_COLOR:
        return cJSON_CreateDoubleArray(value, (int)(field->size / sizeof(double)));
    case FIELD_CHOICE:
        return cJSON_CreateString(field->choices[*(const int *)value]);
    case FIELD_TEXT:
        return json_create_text(value);
    case FIELD_OBJECT:
        return cJSON_Duplicate(*(cJSON *const *)value, true);
    }
    return NULL;
}

char *field_describe(const Field *field) {
    if (field->choices) {
        g_autofree char *list = g_strjoinv(", ", (char **)field->choices);
        return g_strconcat("one of ", list, NULL);
    }
    g_autofree char *range =
        g_strdup_printf(field->exclusive ? "above %.10g and below %.10g" : "from %.10g to %.10g",
                        field->min, field->max);
    switch (field->kind) {
    case FIELD_BOOL:
        return g_strdup("true or false");
    case FIELD_INTEGER:
        return g_strconcat("a whole number ", range, NULL);
    case FIELD_NUMBER:
        return g_strconcat("a number ", range, field->word ? ", or " : NULL, field->word, NULL);
    case FIELD_NUMBERS:
        return g_strdup_printf("%zu numbers with commas between", field->size / sizeof(double));
    case FIELD_COLOR:
        return g_strconcat("a colour: rrggbb or rrggbbaa in hexadecimal, or 3 or 4 numbers ", range,
                           " where 1, not 255, is full", NULL);
    case FIELD_OBJECT:
        return g_strdup("a JSON object");
    default:
        return g_strdup_printf("text of at most %zu bytes", field->size - 1);
    }
}
