#include "base/json.h"

#include <string.h>

static void report_position(const char *text, const char *at, const char *problem,
                            const char *advice, Error *error) {
    int line = 1;
    const char *line_start = text;
    for (const char *c = text; c < at; c++) {
        if (*c == '\n') {
            line++;
            line_start = c + 1;
        }
    }
    error_set(error, ERROR_BAD_REQUEST, NULL, "%s at line %d, column %ld; %s", problem, line,
              g_utf8_pointer_to_offset(line_start, at) + 1, advice);
}

// The first \u0000 or malformed \u escape, at which cJSON would cut its string short.
static const char *find_cutting_escape(const char *text) {
    for (const char *c = text; (c = strchr(c, '\\')) && c[1]; c += 2)
        if (c[1] == 'u' &&
            (strspn(c + 2, "0123456789abcdefABCDEF") < 4 || g_str_has_prefix(c + 2, "0000")))
            return c;
    return NULL;
}

static const char *find_repeated_key(const cJSON *value) {
    g_autoptr(GHashTable) seen = NULL;
    if (cJSON_IsObject(value))
        seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *member = value->child; member; member = member->next) {
        if (seen && !g_hash_table_add(seen, member->string))
            return member->string;
        const char *inner = find_repeated_key(member);
        if (inner)
            return inner;
    }
    return NULL;
}

cJSON *json_parse(Bytes bytes, Error *error) {
    if (bytes_start_with(bytes, "\xEF\xBB\xBF", 3))
        bytes = (Bytes){bytes.data + 3, bytes.size - 3};
    g_autofree char *text = g_strndup(bytes.size ? (const char *)bytes.data : "", bytes.size);
    const char *at;
    if (!g_utf8_validate_len(text, bytes.size, &at)) {
        report_position(text, at, "the JSON is not UTF-8", "save it in that encoding", error);
        return NULL;
    }
    if (!text[strspn(text, " \t\r\n")]) {
        error_set(error, ERROR_BAD_REQUEST, NULL, "the JSON is empty; {} is the least it can be");
        return NULL;
    }
    g_autoptr(cJSON) value = NULL;
    if ((at = find_cutting_escape(text)) || !(value = cJSON_ParseWithOpts(text, &at, true))) {
        report_position(text, at, "the JSON is broken",
                        "it takes straight double quotes, and no comments or trailing commas",
                        error);
        return NULL;
    }
    const char *key = find_repeated_key(value);
    if (key) {
        error_set(error, ERROR_BAD_REQUEST, key, "\"%s\" is given twice; keep one", key);
        return NULL;
    }
    return g_steal_pointer(&value);
}

char *json_print(const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    if (!text)
        g_error("out of memory while printing JSON");
    return text;
}

cJSON *json_create_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return cJSON_CreateString(valid);
}

void json_add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, json_create_text(text));
}

const cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_get_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

bool json_get_number(const cJSON *object, const char *key, double min, double max, double *value) {
    double number = cJSON_GetNumberValue(json_get(object, key)); // NaN for anything else
    if (!(number >= min && number <= max))
        return false;
    *value = number;
    return true;
}

bool json_get_int(const cJSON *object, const char *key, int min, int max, int *value) {
    double number;
    if (!json_get_number(object, key, min, max, &number) || number != (int)number)
        return false;
    *value = (int)number;
    return true;
}
