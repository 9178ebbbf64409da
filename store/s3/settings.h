// Where the bucket is and who we are, from an s3:// address and the AWS_* variables. No error
// repeats a value, since a misplaced one may be a secret.
#pragma once

#include <glib.h>

#include "base/error.h"

// A variable's value, or the file that its _FILE twin names. Both may be NULL.
typedef struct {
    const char *variable;
    char *value, *path;
} Secret;

typedef struct {
    char *bucket_url; // with no slash at the end
    char *prefix;     // of every key: empty, or ending in a slash
    char *region;
    char *ca_bundle; // or NULL
    Secret key_id, secret_key, session_token;
} S3Settings;

// `settings` is to be freed even after a failure.
bool s3_settings_read(const char *location, S3Settings *settings, Error *error);
void s3_settings_free(S3Settings *settings);

// Gives the secret for g_free(), or NULL if it is not set. A file is read each time, so that
// credentials can be rotated under a running daemon.
bool secret_read(const Secret *secret, char **text, Error *error);
