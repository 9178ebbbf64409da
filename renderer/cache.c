#include "renderer/cache.h"

#include <pthread.h>

struct CacheEntry {
    char *key;
    int width;
    size_t bytes;
    unsigned texture; // 0 while it is being loaded
    int holders;
    GList link; // in `idle` while it has no holders
};

struct Cache {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GHashTable *entries; // by key
    GQueue idle;         // least recently used first
    GQueue garbage;      // textures
    size_t budget, bytes, idle_bytes;
    uint64_t next_ticket, serving; // the line for room
    uint64_t hits, misses, evictions;
};

static void entry_free(void *data) {
    CacheEntry *entry = data;
    g_free(entry->key);
    g_free(entry);
}

Cache *cache_new(size_t budget) {
    Cache *cache = g_new0(Cache, 1);
    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->changed, NULL);
    cache->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, entry_free);
    cache->budget = budget;
    return cache;
}

void cache_free(Cache *cache) {
    if (!cache)
        return;
    g_hash_table_destroy(cache->entries);
    g_queue_clear(&cache->garbage);
    pthread_cond_destroy(&cache->changed);
    pthread_mutex_destroy(&cache->lock);
    g_free(cache);
}

static void leave_idle(Cache *cache, CacheEntry *entry) {
    g_queue_unlink(&cache->idle, &entry->link);
    cache->idle_bytes -= entry->bytes;
}

static void forget(Cache *cache, CacheEntry *entry, unsigned garbage) {
    if (garbage)
        g_queue_push_tail(&cache->garbage, GUINT_TO_POINTER(garbage));
    cache->bytes -= entry->bytes;
    g_hash_table_remove(cache->entries, entry->key);
}

// Gives a victim's texture if it has the right size: fresh memory costs more than loading it does.
static unsigned make_room(Cache *cache, int width, size_t bytes) {
    unsigned reusable = 0;
    while (cache->bytes + bytes > cache->budget) {
        CacheEntry *victim = cache->idle.head->data;
        bool fits = victim->width == width && victim->bytes == bytes;
        if (fits)
            reusable = victim->texture;
        leave_idle(cache, victim);
        forget(cache, victim, fits ? 0 : victim->texture);
        cache->evictions++;
    }
    return reusable;
}

static Lease add_entry(Cache *cache, const char *key, int width, size_t bytes) {
    CacheEntry *entry = g_new(CacheEntry, 1);
    *entry = (CacheEntry){
        .key = g_strdup(key), .width = width, .bytes = bytes, .holders = 1, .link.data = entry};
    Lease lease = {.entry = entry, .texture = make_room(cache, width, bytes)};
    g_hash_table_insert(cache->entries, entry->key, entry);
    cache->bytes += bytes;
    cache->misses++;
    return lease;
}

static Lease hold_entry(Cache *cache, CacheEntry *entry) {
    if (entry->holders++ == 0)
        leave_idle(cache, entry);
    cache->hits++;
    return (Lease){.entry = entry, .loaded = true, .texture = entry->texture};
}

// Waits until the key has an entry or there is room for one. Callers pass in order of arrival,
// even for a hit: otherwise a stream of small pictures could keep a large one's room in use.
static CacheEntry *wait_in_line(Cache *cache, const char *key, size_t bytes) {
    uint64_t ticket = cache->next_ticket++;
    while (ticket != cache->serving || (!g_hash_table_contains(cache->entries, key) &&
                                        cache->bytes - cache->idle_bytes + bytes > cache->budget))
        pthread_cond_wait(&cache->changed, &cache->lock);
    if (++cache->serving != cache->next_ticket)
        pthread_cond_broadcast(&cache->changed);
    return g_hash_table_lookup(cache->entries, key);
}

Lease cache_acquire(Cache *cache, const char *key, int width, size_t bytes) {
    pthread_mutex_lock(&cache->lock);
    CacheEntry *entry = wait_in_line(cache, key, bytes);
    while (entry && !entry->texture) {
        pthread_cond_wait(&cache->changed, &cache->lock);
        entry = g_hash_table_lookup(cache->entries, key);
        if (!entry) // its load failed
            entry = wait_in_line(cache, key, bytes);
    }
    Lease lease = entry ? hold_entry(cache, entry) : add_entry(cache, key, width, bytes);
    pthread_mutex_unlock(&cache->lock);
    return lease;
}

void cache_publish(Cache *cache, Lease *lease) {
    pthread_mutex_lock(&cache->lock);
    lease->entry->texture = lease->texture;
    lease->loaded = true;
    pthread_cond_broadcast(&cache->changed);
    pthread_mutex_unlock(&cache->lock);
}

void cache_release(Cache *cache, Lease *lease) {
    CacheEntry *entry = lease->entry;
    pthread_mutex_lock(&cache->lock);
    if (!lease->loaded) {
        forget(cache, entry, lease->texture);
    } else if (--entry->holders == 0) {
        g_queue_push_tail_link(&cache->idle, &entry->link);
        cache->idle_bytes += entry->bytes;
    }
    pthread_cond_broadcast(&cache->changed);
    pthread_mutex_unlock(&cache->lock);
    *lease = (Lease){0};
}

unsigned cache_take_garbage(Cache *cache) {
    pthread_mutex_lock(&cache->lock);
    unsigned texture = GPOINTER_TO_UINT(g_queue_pop_head(&cache->garbage));
    pthread_mutex_unlock(&cache->lock);
    return texture;
}

void cache_report(Cache *cache, RendererStats *stats) {
    pthread_mutex_lock(&cache->lock);
    stats->cache_bytes = cache->bytes;
    stats->cache_entries = g_hash_table_size(cache->entries);
    stats->cache_hits = cache->hits;
    stats->cache_misses = cache->misses;
    stats->cache_evictions = cache->evictions;
    pthread_mutex_unlock(&cache->lock);
}
