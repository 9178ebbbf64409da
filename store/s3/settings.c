#include "store/s3/settings.h"

#include "base/secret_file.h"
#include "store/backend.h"

#define fail_setting(error, ...) fail(error, ERROR_STORAGE_UNAVAILABLE, NULL, __VA_ARGS__)

// For g_free(). One that is blank counts as unset, as Compose files often leave them.
static char *read_variable(const char *name) {
    g_autofree char *value = g_strdup(g_getenv(name));
    return value && *g_strstrip(value) ? g_steal_pointer(&value) : NULL;
}

static char *read_either_variable(const char *first, const char *second) {
    char *value = read_variable(first);
    return value ? value : read_variable(second);
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

bool secret_read(const Secret *secret, char **text, Error *error) {
    g_autofree char *setting = g_strconcat(secret->variable, secret->path ? "_FILE" : "", NULL);
    *text = secret->path ? secret_file_read(secret->path, setting, error) : g_strdup(secret->value);
    if (!*text)
        return !secret->path || fail_setting(error, "%s", error->detail);
    if (matches("^[ -~]+$", *text))
        return true;
    g_clear_pointer(text, g_free);
    return fail_setting(error, "%s must hold one line of ASCII text", setting);
}

static bool find_secret(Secret *secret, const char *variable, bool required, Error *error) {
    g_autofree char *twin = g_strconcat(variable, "_FILE", NULL), *text = NULL;
    *secret = (Secret){variable, read_variable(variable), read_variable(twin)};
    if (secret->value && secret->path)
        return fail_setting(error, "set %s or %s, not both", variable, twin);
    if (required && !secret->value && !secret->path)
        return fail_setting(error, "a store in S3 needs %s or %s", variable, twin);
    return secret_read(secret, &text, error);
}

static bool read_prefix(char **folders, S3Settings *settings, Error *error) {
    g_autoptr(GString) prefix = g_string_new("");
    for (char **folder = folders; *folder; folder++) {
        if (!g_utf8_validate(*folder, -1, NULL) || matches("^\\.\\.?$|[[:cntrl:]]", *folder))
            return fail_setting(error, "the store's prefix must be plain text, with no . or .. "
                                       "for a folder");
        if (**folder)
            g_string_append_printf(prefix, "%s/", *folder);
    }
    settings->prefix = g_strdup(prefix->str);
    return true;
}

static char *amazon_url(const char *bucket, const char *region) {
    const char *domain = g_str_has_prefix(region, "cn-") ? "amazonaws.com.cn" : "amazonaws.com";
    // Amazon's certificate covers a bucket in the host name only where it is a single label.
    return matches("^[a-z0-9-]+$", bucket)
               ? g_strdup_printf("https://%s.s3.%s.%s", bucket, region, domain)
               : g_strdup_printf("https://s3.%s.%s/%s", region, domain, bucket);
}

static bool read_bucket_url(const char *bucket, S3Settings *settings, Error *error) {
    settings->region = read_either_variable("AWS_REGION", "AWS_DEFAULT_REGION");
    if (!settings->region)
        settings->region = g_strdup("us-east-1");
    if (!matches("^[\\w-]{1,60}$", settings->region))
        return fail_setting(error, "AWS_REGION must be a name such as eu-west-1");

    g_autofree char *endpoint = read_either_variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
    if (endpoint && !matches("(?i)^https?://[^/][^@?#\\s]*$", endpoint))
        return fail_setting(error, "AWS_ENDPOINT_URL must be like https://host or "
                                   "http://host:port, with no user or password in it");
    settings->bucket_url =
        endpoint ? g_build_path("/", endpoint, bucket, NULL) : amazon_url(bucket, settings->region);
    return true;
}

bool s3_settings_read(const char *location, S3Settings *settings, Error *error) {
    *settings = (S3Settings){.ca_bundle = read_variable("AWS_CA_BUNDLE")};
    g_auto(GStrv) parts = g_strsplit(location + strlen(S3_SCHEME), "/", -1);
    if (!parts[0] || !matches("^[[:alnum:]][\\w.-]*$", parts[0]))
        return fail_setting(error, "the store must be s3://BUCKET or s3://BUCKET/PREFIX; keys and "
                                   "endpoints go in the AWS_* variables");
    return read_prefix(parts + 1, settings, error) && read_bucket_url(parts[0], settings, error) &&
           find_secret(&settings->key_id, "AWS_ACCESS_KEY_ID", true, error) &&
           find_secret(&settings->secret_key, "AWS_SECRET_ACCESS_KEY", true, error) &&
           find_secret(&settings->session_token, "AWS_SESSION_TOKEN", false, error);
}

static void secret_free(Secret *secret) {
    g_free(secret->value);
    g_free(secret->path);
}

void s3_settings_free(S3Settings *settings) {
    g_free(settings->bucket_url);
    g_free(settings->prefix);
    g_free(settings->region);
    g_free(settings->ca_bundle);
    secret_free(&settings->key_id);
    secret_free(&settings->secret_key);
    secret_free(&settings->session_token);
}
