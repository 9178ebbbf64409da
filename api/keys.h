// The keys of preview links: EXPIRES.SIZE.DETAIL.hex(HMAC-SHA256(secret,
// "ID\nEXPIRES\nSIZE\nDETAIL"))
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    int64_t expires; // Unix seconds
    int max_size;    // pixels a side
    int max_detail;  // the largest faces that may be sampled
} Grant;

// For g_free().
char *key_sign(const char *secret, const char *id, Grant grant);

// Fails as `forbidden` unless the key is for this id and has not expired.
bool key_verify(const char *secret, const char *id, const char *key, Grant *grant, Error *error);

// Blots out the signature of every key in the text, also where a mangled URL has misplaced it.
void key_hide(char *text);
