// The command line.
#pragma once

#include <glib.h>

#include "base/error.h"

// Wrong use exits 2, as does a parameter that the server refuses.
#define fail_usage(error, ...) fail(error, ERROR_BAD_PARAMETER, NULL, __VA_ARGS__)

// All text is borrowed from argv and the environment.
typedef struct {
    const char *command;   // or NULL
    GPtrArray *operands;   // paths and ids
    GPtrArray *parameters; // each "name=value"
    GPtrArray *presets;
    const char *server, *token, *id, *material, *output;
    int jobs;
    bool json, help, version;
    GPtrArray *options; // the names of those given that only some commands take
} Arguments;

bool arguments_read(int argc, char **argv, Arguments *arguments, Error *error);
void arguments_free(Arguments *arguments);
void arguments_print_options(void);

// The value of a parameter, or NULL.
const char *parameter_find(const GPtrArray *parameters, const char *name);
