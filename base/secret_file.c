#include "base/secret_file.h"

#include <glib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

char *secret_file_read(const char *path, const char *setting, Error *error) {
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, NULL)) {
        error_set(error, ERROR_BAD_PARAMETER, NULL, "%s must name a file that can be read",
                  setting);
        return NULL;
    }
    // UTF-16, which PowerShell writes, would otherwise give a secret of one letter.
    bool has_nul = strlen(text) < size;
    size_t mark = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    const char *line = g_strstrip(text + mark);
    if (*line && !has_nul && !strchr(line, '\n'))
        return g_strdup(line);
    error_set(error, ERROR_BAD_PARAMETER, NULL, "%s must hold one line of UTF-8 text", setting);
    return NULL;
}
