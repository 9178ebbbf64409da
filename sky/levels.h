// A sky at every size. Level 0 is its own faces; each next level is half the size, rounded down as
// OpenGL does, and the last is one texel. A chain is all of them in one block, largest first.
#pragma once

#include "base/error.h"
#include "sky/cube.h"

// Goes up whenever the same files and arrangement would give other texels, so that caches miss.
enum { LEVELS_VERSION = 1 };

static inline int level_size(int face_size, int level) {
    return face_size >> level;
}

static inline int level_count(int face_size) {
    return 32 - __builtin_clz((unsigned)face_size);
}

// Where a level starts in the chain, in bytes.
static inline size_t level_offset(int face_size, int level) {
    size_t offset = 0;
    for (int larger = 0; larger < level; larger++)
        offset += cube_bytes(level_size(face_size, larger));
    return offset;
}

static inline size_t chain_bytes(int face_size) {
    return level_offset(face_size, level_count(face_size));
}

// One level of the chain that starts with `top`.
static inline Cube chain_level(const Cube *top, int level) {
    Texel *texels = top->texels + level_offset(top->size, level) / sizeof(Texel);
    return (Cube){level_size(top->size, level), top->hdr, texels};
}

// Fills the rest of the chain that starts with `top`, averaging in linear light so that small
// bright things keep their light.
bool chain_build(const Cube *top, Error *error);
