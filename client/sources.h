// Finds the files on this machine that may be part of a sky.
#pragma once

#include <glib.h>

#include "base/error.h"

typedef struct {
    char *path; // to open
    char *name; // to send it as, with slashes between its folders
} SourceFile;

GPtrArray *sources_new(void);
void sources_add(GPtrArray *files, const char *path, const char *name);

// Adds all files under a folder but litter, sorted, and named from it down. Links are followed,
// but no folder is entered twice, and `avoid` (which may be NULL) not at all. Each folder that
// cannot be read adds a message to `problems`.
void sources_walk(const char *folder, const char *avoid, GPtrArray *files, GPtrArray *problems);

// The files to send for these paths: each that is named, and from folders those worth sending.
GPtrArray *sources_gather(const GPtrArray *paths, Error *error);
