// The daemon's options: each is a flag, a SKYBOXD_* variable and a key of the --config file, in
// that order of precedence.
#pragma once

#include <limits.h>

#include "base/fields.h"
#include "base/log.h"

typedef struct {
    char config[PATH_MAX], listen[256], metrics_listen[256];
    char data[PATH_MAX], store[PATH_MAX], effects[PATH_MAX], watermark[PATH_MAX];
    char token[1024], token_file[PATH_MAX], link_secret[1024], link_secret_file[PATH_MAX];
    char cors_origin[4096];
    cJSON *presets;
    int workers, queue, cache_mb, disk_cache_mb, memory_mb;
    bool software;
    int max_age, max_connections, client_timeout, decode_timeout;
    int max_upload_mb, max_material_kb, max_face, max_panorama, max_picture;
    double max_samples, max_link_samples;
    LogLevel log_level;
} Options;

typedef enum { ACTION_SERVE, ACTION_HEALTH, ACTION_HELP, ACTION_VERSION } Action;

extern const Field option_fields[];

// Whatever the result, the caller frees the options.
bool options_load(int argc, char **argv, Options *options, Action *action, Error *error);
void options_free(Options *options);

void options_print_help(void);
