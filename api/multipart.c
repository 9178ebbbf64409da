#include "api/multipart.h"

#include <string.h>

enum { MAX_PARTS = 4096, MAX_HEADER_BYTES = 8192, MAX_BOUNDARY_BYTES = 200 };

// Reads a quoted string that starts at `*at`. Go escapes with backslashes and browsers with %22,
// while a Windows path's backslashes come bare.
static char *read_quoted(const char **at) {
    GString *value = g_string_new(NULL);
    const char *c = *at + 1;
    for (; *c && *c != '"'; c++) {
        if (*c == '\\' && (c[1] == '"' || c[1] == '\\'))
            c++;
        g_string_append_c(value, *c);
    }
    *at = c;
    g_string_replace(value, "%22", "\"", 0);
    return g_string_free(value, false);
}

// The value of `name` in a header such as: form-data; name="up"; filename=top.jpg
static char *header_parameter(const char *header, const char *name) {
    for (const char *at = header; (at = strchr(at, ';'));) {
        size_t length = strcspn(++at, "=;");
        g_autofree char *key = g_strstrip(g_strndup(at, length));
        at += length;
        if (*at != '=')
            continue;
        at += 1 + strspn(at + 1, " \t");
        char *value = *at == '"' ? read_quoted(&at) : g_strstrip(g_strndup(at, strcspn(at, ";")));
        if (g_ascii_strcasecmp(key, name) == 0)
            return value;
        g_free(value);
    }
    return NULL;
}

// filename*=UTF-8''... is exact where it is given.
static char *disposition_filename(const char *disposition) {
    g_autofree char *extended = header_parameter(disposition, "filename*");
    g_auto(GStrv) pieces = g_strsplit(extended ? extended : "", "'", 3);
    char *name = g_strv_length(pieces) == 3 ? g_uri_unescape_string(pieces[2], NULL) : NULL;
    return name ? name : header_parameter(disposition, "filename");
}

static char *valid_text(char *taken) {
    char *valid = g_utf8_make_valid(taken ? taken : "", -1);
    g_free(taken);
    return valid;
}

static bool has_prefix_in_any_case(const char *text, const char *prefix) {
    return g_ascii_strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool multipart_is_form(const char *content_type) {
    return content_type && has_prefix_in_any_case(content_type, "multipart/");
}

// Reads the headers of the part between `start` and `end`, which stop at a blank line.
static bool read_part(Bytes body, size_t start, size_t end, GArray *parts, Error *error) {
    g_autofree char *disposition = g_strdup("");
    size_t at = start, limit = MIN(end, start + MAX_HEADER_BYTES);
    while (at < end) {
        const uint8_t *newline = memchr(body.data + at, '\n', limit - at);
        if (!newline)
            return fail(error, ERROR_BAD_REQUEST, NULL,
                        "the headers of part %u do not end with a blank line", parts->len + 1);
        size_t length = newline - (body.data + at);
        g_autofree char *line = g_strchomp(g_strndup((const char *)body.data + at, length));
        at += length + 1;
        if (!*line)
            break;
        if (has_prefix_in_any_case(line, "Content-Disposition:")) {
            g_free(disposition);
            disposition = g_steal_pointer(&line);
        }
    }
    FormPart part = {valid_text(header_parameter(disposition, "name")),
                     valid_text(disposition_filename(disposition)), at, end - at};
    g_array_append_val(parts, part);
    return true;
}

typedef struct {
    size_t before; // where the content before it ends
    size_t after;  // where the next part's headers start
    bool last;
} Delimiter;

// Whether the marker at `at` has a line to itself. Otherwise it is only content that looks like it.
static bool read_delimiter(Bytes body, size_t at, size_t length, Delimiter *delimiter) {
    if (at > 0 && body.data[at - 1] != '\n')
        return false;
    size_t after = at + length;
    delimiter->last = bytes_start_with((Bytes){body.data + after, body.size - after}, "--", 2);
    while (after < body.size && body.data[after] && strchr(" \t\r", body.data[after]))
        after++;
    delimiter->after = after + 1;
    delimiter->before = at - MIN(at, 1);
    // Bodies typed by hand end their lines with a bare LF, and then a CR before one is content.
    bool bare_lines = !delimiter->last && body.data[after - 1] != '\r';
    if (!bare_lines && delimiter->before > 0 && body.data[delimiter->before - 1] == '\r')
        delimiter->before--;
    return delimiter->last || (after < body.size && body.data[after] == '\n');
}

static bool find_delimiter(Bytes body, size_t from, const char *marker, Delimiter *delimiter) {
    size_t length = strlen(marker);
    for (const uint8_t *found; (found = memmem(body.data + from, body.size - from, marker, length));
         from = found - body.data + length)
        if (read_delimiter(body, found - body.data, length, delimiter))
            return true;
    return false;
}

static bool read_parts(Bytes body, const char *marker, GArray *parts, Error *error) {
    Delimiter delimiter;
    if (!find_delimiter(body, 0, marker, &delimiter))
        return fail(error, ERROR_BAD_REQUEST, NULL,
                    "the body does not hold the boundary that Content-Type names");
    while (!delimiter.last) {
        size_t start = delimiter.after;
        if (parts->len == MAX_PARTS)
            return fail(error, ERROR_TOO_LARGE, NULL, "the form has more than %d parts", MAX_PARTS);
        if (!find_delimiter(body, start, marker, &delimiter))
            return fail(error, ERROR_BAD_REQUEST, NULL,
                        "the body is cut short in part %u, before the closing boundary",
                        parts->len + 1);
        if (!read_part(body, start, MAX(start, delimiter.before), parts, error))
            return false;
    }
    return true;
}

static void clear_part(void *element) {
    FormPart *part = element;
    g_free(part->field);
    g_free(part->filename);
}

GArray *multipart_split(const char *content_type, Bytes body, Error *error) {
    g_autofree char *boundary = header_parameter(content_type, "boundary");
    if (!boundary || !*boundary || strlen(boundary) > MAX_BOUNDARY_BYTES) {
        error_set(error, ERROR_BAD_REQUEST, NULL,
                  "Content-Type names no usable boundary; let your HTTP library set that header");
        return NULL;
    }
    g_autofree char *marker = g_strconcat("--", boundary, NULL);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(FormPart));
    g_array_set_clear_func(parts, clear_part);
    return read_parts(body, marker, parts, error) ? g_steal_pointer(&parts) : NULL;
}
