#include "base/digest.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdlib.h>

static Digest from_binary(const uint8_t binary[SHA256_DIGEST_LENGTH]) {
    Digest digest = {0};
    for (int i = 0; i < SHA256_DIGEST_LENGTH; i++) {
        digest.hex[2 * i] = "0123456789abcdef"[binary[i] >> 4];
        digest.hex[2 * i + 1] = "0123456789abcdef"[binary[i] & 15];
    }
    return digest;
}

Digest digest_sha256(Bytes bytes) {
    uint8_t binary[SHA256_DIGEST_LENGTH];
    if (!SHA256(bytes.data, bytes.size, binary))
        abort(); // any answer would pass for a match somewhere
    return from_binary(binary);
}

Digest digest_hmac(Bytes key, Bytes message) {
    uint8_t binary[SHA256_DIGEST_LENGTH];
    if (!HMAC(EVP_sha256(), key.data, (int)key.size, message.data, message.size, binary, NULL))
        abort();
    return from_binary(binary);
}

Digest digest_random(void) {
    uint8_t binary[SHA256_DIGEST_LENGTH];
    arc4random_buf(binary, sizeof binary);
    return from_binary(binary);
}

Digest digest_shorten(Digest digest, int digits) {
    digest.hex[digits] = '\0';
    return digest;
}

bool digest_secrets_equal(const char *a, const char *b) {
    // Hashing first hides the lengths too.
    Digest first = digest_sha256(bytes_of_text(a)), second = digest_sha256(bytes_of_text(b));
    return CRYPTO_memcmp(first.hex, second.hex, sizeof first.hex) == 0;
}
