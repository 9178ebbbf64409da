#include "api/keys.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/digest.h"

char *key_sign(const char *secret, const char *id, Grant grant) {
    g_autofree char *terms =
        g_strdup_printf("%" PRId64 "\n%d\n%d", grant.expires, grant.max_size, grant.max_detail);
    g_autofree char *message = g_strconcat(id, "\n", terms, NULL);
    Digest signature = digest_hmac(bytes_of_text(secret), bytes_of_text(message));
    return g_strconcat(g_strdelimit(terms, "\n", '.'), ".", signature.hex, NULL);
}

static bool read_terms(const char *key, Grant *grant) {
    g_auto(GStrv) pieces = g_strsplit(key, ".", 4);
    guint64 expires, size, detail;
    if (g_strv_length(pieces) != 4 ||
        !g_ascii_string_to_unsigned(pieces[0], 10, 0, G_MAXINT64, &expires, NULL) ||
        !g_ascii_string_to_unsigned(pieces[1], 10, 1, G_MAXINT, &size, NULL) ||
        !g_ascii_string_to_unsigned(pieces[2], 10, 1, G_MAXINT, &detail, NULL))
        return false;
    *grant = (Grant){(int64_t)expires, (int)size, (int)detail};
    return true;
}

bool key_verify(const char *secret, const char *id, const char *key, Grant *grant, Error *error) {
    if (!read_terms(key, grant))
        return fail(error, ERROR_FORBIDDEN, "key",
                    "a key is EXPIRES.SIZE.DETAIL.SIGNATURE, with a size and detail of 1 or more");
    g_autofree char *expected = key_sign(secret, id, *grant);
    g_autofree char *given = g_ascii_strdown(key, -1);
    if (!digest_secrets_equal(given, expected))
        return fail(error, ERROR_FORBIDDEN, "key", "this key does not open this sky");
    return time(NULL) < grant->expires ||
           fail(error, ERROR_FORBIDDEN, "key", "this preview link has expired; ask for a new one");
}

void key_hide(char *text) {
    enum { TELLING_DIGITS = 32 }; // of a signature, which a message may have cut short
    for (char *dot = text; (dot = strchr(dot, '.')); dot++) {
        size_t digits = strspn(dot + 1, "0123456789abcdefABCDEF");
        if (dot > text && g_ascii_isdigit(dot[-1]) && digits >= TELLING_DIGITS)
            memset(dot + 1, '*', digits);
    }
}
