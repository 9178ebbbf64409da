#include "server/secrets.h"

#include "base/digest.h"
#include "base/secret_file.h"

enum { SECRET_BYTES = sizeof((Options *)0)->token };

static bool read_secret(const char *path, const char *setting, char secret[SECRET_BYTES],
                        Error *error) {
    g_autofree char *line = secret_file_read(path, setting, error);
    return line && (g_strlcpy(secret, line, SECRET_BYTES) < SECRET_BYTES ||
                    fail(error, ERROR_BAD_PARAMETER, NULL, "%s must hold at most %d bytes", setting,
                         SECRET_BYTES - 1));
}

static bool read_if_named(const char *option, const char *path, char secret[SECRET_BYTES],
                          Error *error) {
    g_autofree char *twin = g_strconcat(option, "-file", NULL);
    if (*path && *secret)
        return fail(error, ERROR_BAD_PARAMETER, option, "give %s or %s, not both", option, twin);
    return !*path || read_secret(path, twin, secret, error);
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
    return read_secret(path, path, secret, error);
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
