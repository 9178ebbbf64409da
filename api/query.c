#include "api/query.h"

#include <string.h>

#include "sky/material_fields.h"

enum { MAX_PARAMETERS = 100 };

static void clear_parameter(void *element) {
    Parameter *parameter = element;
    g_free(parameter->name);
    g_free(parameter->value);
}

Query *query_new(void) {
    Query *query = g_array_new(true, true, sizeof(Parameter));
    g_array_set_clear_func(query, clear_parameter);
    return query;
}

void query_add(Query *query, const char *name, const char *value) {
    Parameter parameter = {g_strdup(name), g_strdup(value)};
    g_array_append_val(query, parameter);
}

static bool add_pair(Query *query, char *pair, Error *error) {
    char *equals = strchr(g_strdelimit(pair, "+", ' '), '=');
    g_autofree char *name = g_uri_unescape_segment(pair, equals, NULL);
    g_autofree char *value = g_uri_unescape_string(equals ? equals + 1 : "", NULL);
    if (!name || !value)
        return fail(error, ERROR_BAD_PARAMETER, name,
                    "%.200s has a broken %% escape or a NUL; write %% itself as %%25",
                    name ? name : "a parameter's name");
    if (query_find(query, name))
        return fail(error, ERROR_BAD_PARAMETER, name, "%.200s is given twice; keep one", name);
    if (query->len == MAX_PARAMETERS)
        return fail(error, ERROR_BAD_PARAMETER, name, "there are more than %d parameters",
                    MAX_PARAMETERS);
    if (strcmp(name, "_") != 0)
        query_add(query, name, value);
    return true;
}

bool query_parse(Query *query, const char *text, Error *error) {
    g_auto(GStrv) pairs = g_strsplit(text, "&", -1);
    bool sound = true;
    for (char **pair = pairs; *pair; pair++)
        if (**pair && !add_pair(query, *pair, sound ? error : &(Error){0}))
            sound = false;
    return sound;
}

const char *query_find(const Query *query, const char *name) {
    FOR_EACH_PARAMETER (parameter, query) {
        if (g_ascii_strcasecmp(parameter->name, name) == 0)
            return parameter->value;
    }
    return NULL;
}

const char *query_get(const Query *query, const char *name) {
    const char *value = query_find(query, name);
    return value && *value ? value : NULL;
}

bool query_knows(const Field *const *tables, const char *name) {
    for (; *tables; tables++)
        if (fields_find(*tables, name) ||
            (*tables == material_fields && g_str_has_prefix(name, PROPERTY_PREFIX)))
            return true;
    return false;
}

bool query_check_names(const Query *query, const Field *const *tables, Error *error) {
    FOR_EACH_PARAMETER (parameter, query) {
        if (!*tables)
            return fail(error, ERROR_BAD_PARAMETER, parameter->name,
                        "this route takes no parameters in its URL, so \"%.200s\" would be ignored",
                        parameter->name);
        if (!query_knows(tables, parameter->name))
            return fail(error, ERROR_BAD_PARAMETER, parameter->name,
                        "\"%.200s\" is not a parameter here; the nearest is \"%s\"",
                        parameter->name, fields_nearest(tables, parameter->name));
    }
    return true;
}

bool query_read(const Query *query, const Field *table, void *target, Error *error) {
    fields_set_defaults(table, target);
    FOR_EACH_FIELD (field, table) {
        const char *value = query_get(query, field->name);
        if (value && !field_parse(field, value, target, error))
            return false;
    }
    return true;
}
