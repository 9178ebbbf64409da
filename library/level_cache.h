// Decoded levels on local disk, a file each, so that a thumbnail of a sky that has left memory
// costs one small read. The directory may be deleted or damaged at any time: that is only a miss.
// Thread-safe.
#pragma once

#include <stdatomic.h>

#include "base/files.h"

typedef struct LevelCache LevelCache;

// Reads levels, one after another.
typedef struct {
    int fd; // -1 at first
    uint32_t checksum;
} LevelCursor;

// It keeps about `budget` bytes, and no level of more than `largest_level`.
LevelCache *level_cache_new(const char *directory, size_t budget, size_t largest_level);
void level_cache_free(LevelCache *cache);

// Keeps the levels of a chain, as far as the disk allows, and until `*unwanted` is set.
void level_cache_put(LevelCache *cache, const char *key, int face_size, int chain,
                     const atomic_bool *unwanted);

// Reads the next part of a level, as a LevelReader does. False is a miss. The part that ends the
// level vouches for all of it. The caller closes cursor->fd in the end.
bool level_cache_read(LevelCache *cache, LevelCursor *cursor, const char *key, int level_size,
                      size_t offset, size_t size, void *into);

void level_cache_remove(LevelCache *cache, const char *key, int face_size);

// Measures the directory, and removes the least recently used levels if it is past its budget.
void level_cache_trim(LevelCache *cache);
