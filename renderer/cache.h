// The books of the cubemap cache: which textures there are, who uses them, and which must go to
// stay within a budget of bytes. Its callers make and delete the textures. Thread-safe.
#pragma once

#include "renderer/renderer.h"

typedef struct Cache Cache;
typedef struct CacheEntry CacheEntry;

// A hold on one entry, which is not evicted until cache_release().
typedef struct {
    CacheEntry *entry;
    bool loaded;      // if not, the holder is to load it, and others wait
    unsigned texture; // before it is loaded: an evicted texture of the same size to reuse, or 0
} Lease;

Cache *cache_new(size_t budget);

// Forgets its textures, which go with their display. Accepts NULL.
void cache_free(Cache *cache);

// Finds the entry, or makes room for it by evicting the least recently used. Waits while another
// thread loads it, and while the room is all in use. `bytes` is within the budget. Textures of
// equal `width` and bytes can stand in for each other.
Lease cache_acquire(Cache *cache, const char *key, int width, size_t bytes);

// Says that the lease's texture is now loaded.
void cache_publish(Cache *cache, Lease *lease);

// An entry that was never published is forgotten, and its texture becomes garbage.
void cache_release(Cache *cache, Lease *lease);

// A texture that has left the cache, or 0. Delete them all before allocating another.
unsigned cache_take_garbage(Cache *cache);

// Fills in the cache's part.
void cache_report(Cache *cache, RendererStats *stats);
