#include "base/error.h"

#include <errno.h>
#include <glib.h>

static const struct {
    const char *name;
    int status;
} codes[] = {
#define X(constant, name, status) {#name, status},
    ERROR_CODES(X)
#undef X
};

void error_set(Error *error, ErrorCode code, const char *field, const char *format, ...) {
    Error made = {.code = code};
    g_strlcpy(made.field, field ? field : "", sizeof made.field);
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(made.detail, sizeof made.detail, format, arguments);
    va_end(arguments);
    *error = made;
}

void error_set_errno(Error *error, const char *format, ...) {
    int number = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ErrorCode code = number == ENOSPC || number == EDQUOT ? ERROR_STORAGE_FULL
                     : number == ENOMEM                   ? ERROR_BUSY
                                                          : ERROR_INTERNAL;
    error_set(error, code, NULL, "%s: %s", action, g_strerror(number));
}

const char *error_name(ErrorCode code) {
    return codes[code].name;
}

int error_status(ErrorCode code) {
    return codes[code].status;
}

ErrorCode error_code_named(const char *name) {
    for (int code = 0; code < ERROR_CODE_COUNT; code++)
        if (g_strcmp0(codes[code].name, name) == 0)
            return code;
    return ERROR_INTERNAL;
}
