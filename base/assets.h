// Files that the build puts inside the binary: shaders, effects, presets and the web page.
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; // from the root of the source tree
    const char *text; // followed by a NUL
    size_t size;
} Asset;

// Sorted by path, and ended by a row whose path is NULL.
extern const Asset assets[];

// NULL if there is none.
const Asset *asset_find(const char *path);
