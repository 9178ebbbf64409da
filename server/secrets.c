#include "server/secrets.h"

#include <string.h>

#include "base/digest.h"

enum { SECRET_BYTES = sizeof((Options *)0)->token };

static bool read_secret(const char *path, char secret[SECRET_BYTES], Error *error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) problem = NULL;
    if (!g_file_get_contents(path, &text, NULL, &problem))
        return fail(error, ERROR_BAD_PARAMETER, NULL, "%s", problem->message);
    const char *bare = g_strstrip(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0));
    if (!*bare || strchr(bare, '\n') || g_strlcpy(secret, bare, SECRET_BYTES) >= SECRET_BYTES)
        return fail(error, ERROR_BAD_PARAMETER, NULL, "%s must hold one line of 1 to %d bytes",
                    path, SECRET_BYTES - 1);
    return true;
}

static bool read_if_named(const char *option, const char *path, char secret[SECRET_BYTES],
                          Error *error) {
    if (*path && *secret)
        return fail(error, ERROR_BAD_PARAMETER, option, "give %s or %s-file, not both", option,
                    option);
    return !*path || read_secret(path, secret, error);
}

// Reads the secret that an earlier run made, or makes it.
static bool keep_own_secret(const char *path, char secret[SECRET_BYTES], Error *error) {
    g_autofree char *line = g_strconcat(digest_random().hex, "\n", NULL);
    g_autoptr(GError) problem = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_set_contents_full(path, line, -1,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0600, &problem))
        return fail(error, ERROR_INTERNAL, NULL, "%s", problem->message);
    return read_secret(path, secret, error);
}

bool secrets_settle(Options *options, bool loopback, Error *error) {
    if (!read_if_named("token", options->token_file, options->token, error) ||
        !read_if_named("link-secret", options->link_secret_file, options->link_secret, error))
        return false;
    if (!*options->token && g_str_has_prefix(options->store, "s3://"))
        return fail(error, ERROR_BAD_PARAMETER, "token",
                    "an S3 store needs --token or --token-file, the same for all its replicas");
    if (!*options->token && !loopback) {
        g_autofree char *path = g_build_filename(options->data, "token", NULL);
        if (!keep_own_secret(path, options->token, error))
            return false;
        log_write(LOG_WARNING,
                  "other machines can reach this address, so calls need the token in %s", path);
    }
    if (!*options->link_secret)
        g_strlcpy(options->link_secret, options->token, SECRET_BYTES);
    g_autofree char *path = g_build_filename(options->data, "link-secret", NULL);
    return *options->link_secret || keep_own_secret(path, options->link_secret, error);
}
