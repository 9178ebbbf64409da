// Why something failed. A function that can fail takes an Error last, and returns false or NULL
// once it has filled it in.
#pragma once

#include <stdbool.h>

#define ERROR_CODES(X)                                                                             \
    X(INTERNAL, internal, 500)                                                                     \
    X(BAD_PARAMETER, bad_parameter, 400)                                                           \
    X(BAD_MATERIAL, bad_material, 400)                                                             \
    X(BAD_REQUEST, bad_request, 400)                                                               \
    X(UNAUTHORIZED, unauthorized, 401)                                                             \
    X(FORBIDDEN, forbidden, 403)                                                                   \
    X(NOT_FOUND, not_found, 404)                                                                   \
    X(METHOD_NOT_ALLOWED, method_not_allowed, 405)                                                 \
    X(TOO_LARGE, too_large, 413)                                                                   \
    X(UNSUPPORTED_FORMAT, unsupported_format, 415)                                                 \
    X(MISSING_FACE, missing_face, 422)                                                             \
    X(DUPLICATE_FACE, duplicate_face, 422)                                                         \
    X(FACE_NOT_SQUARE, face_not_square, 422)                                                       \
    X(FACE_SIZE_MISMATCH, face_size_mismatch, 422)                                                 \
    X(BAD_IMAGE, bad_image, 422)                                                                   \
    X(UNKNOWN_LAYOUT, unknown_layout, 422)                                                         \
    X(SEVERAL_SKIES, several_skies, 422)                                                           \
    X(BUSY, busy, 503)                                                                             \
    X(STORAGE_UNAVAILABLE, storage_unavailable, 503)                                               \
    X(STORAGE_FULL, storage_full, 507)

typedef enum {
#define X(constant, name, status) ERROR_##constant,
    ERROR_CODES(X)
#undef X
        ERROR_CODE_COUNT
} ErrorCode;

typedef struct {
    ErrorCode code;
    char field[256];  // the parameter, key, face or file to blame, or empty
    char detail[768]; // what was wrong and how to mend it; for a 5xx, only the log sees it
} Error;

// Fills in `error` and is false, for `return fail(...)`. `field` may be NULL, and the arguments may
// point into `error`. A macro, so that static analysis sees the result.
#define fail(...) (error_set(__VA_ARGS__), false)
void error_set(Error *error, ErrorCode code, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// As fail(), from errno: a full disk is `storage_full`, no memory `busy`, the rest `internal`.
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)
void error_set_errno(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

const char *error_name(ErrorCode code);
int error_status(ErrorCode code);

// The code that has this name, or ERROR_INTERNAL.
ErrorCode error_code_named(const char *name);
