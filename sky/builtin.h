// The skies that are computed, not uploaded: default, white and compass. All are 8-bit.
#pragma once

#include "sky/cube.h"

typedef struct {
    const char *id;
    int face_size;
    int revision; // goes up when its texels change, so that caches miss
    // Fills a cube of any size with this sky, always the same way.
    void (*paint)(const Cube *cube);
} Builtin;

// NULL if there is none.
const Builtin *builtin_find(const char *id);
