// Splits a multipart/form-data body, as browsers, curl, Python, Go and .NET each write it.
// libmicrohttpd's own reader loses parts of several of those without a word.
#pragma once

#include <glib.h>

#include "base/bytes.h"

typedef struct {
    char *field, *filename; // valid UTF-8; "" where there is none
    size_t offset, size;    // of its content in the body
} FormPart;

bool multipart_is_form(const char *content_type);

// Gives an array of FormPart, which owns their text. Fails as `bad_request` or `too_large`.
GArray *multipart_split(const char *content_type, Bytes body, Error *error);
