// Hashes and random names, in lower-case hexadecimal.
#pragma once

#include "base/bytes.h"

typedef struct {
    char hex[65];
} Digest;

Digest digest_sha256(Bytes bytes);
Digest digest_hmac(Bytes key, Bytes message);

// 256 bits from the system's secure generator.
Digest digest_random(void);

// The first `digits` of it.
Digest digest_shorten(Digest digest, int digits);

// Whether two secrets are equal, in a time that tells nothing about either.
bool digest_secrets_equal(const char *a, const char *b);
