// Feeds the renderer the levels that it lacks: from the level cache, or failing that from a chain
// that is made again, once, for all the requests that are waiting for it.
#include "library/internal.h"

#include "base/clock.h"
#include "sky/levels.h"

typedef struct {
    LevelKey key;
    int users;
    bool finished, succeeded;
    Chain chain;
    Error error;
} Rebuild;

typedef struct {
    Library *library;
    LevelKey key;
    int face_size;
    const Chain *chain; // NULL for the level cache
    LevelCursor cursor;
    bool missed;
} Feed;

static bool read_level(void *context, int level, size_t offset, size_t size, void *into,
                       Error *error) {
    Feed *feed = context;
    if (feed->chain) {
        off_t start = (off_t)(level_offset(feed->face_size, level) + offset);
        return span_read((Span){feed->chain->fd, start, size}, into, error);
    }
    feed->missed = !level_cache_read(feed->library->levels, &feed->cursor, feed->key.text,
                                     level_size(feed->face_size, level), offset, size, into);
    return !feed->missed || fail(error, ERROR_INTERNAL, NULL, "a level is not cached");
}

static void run_rebuild(Library *library, const Record *record, Rebuild *rebuild) {
    Chain *chain = &rebuild->chain;
    bool succeeded = record->builtin
                         ? builtin_chain(library, record->builtin, chain, &rebuild->error)
                         : restore_chain(library, record, chain, &rebuild->error);
    if (succeeded)
        level_cache_put(library->levels, rebuild->key.text, record->arrangement.face_size,
                        chain->fd);
    pthread_mutex_lock(&library->lock);
    rebuild->finished = true;
    rebuild->succeeded = succeeded;
    if (!succeeded) // whoever comes next tries afresh
        g_hash_table_remove(library->rebuilds, rebuild->key.text);
    pthread_cond_broadcast(&library->rebuilt);
    pthread_mutex_unlock(&library->lock);
}

// Waits for the rebuild that is under way, or runs one.
static Rebuild *join_rebuild(Library *library, const Record *record, LevelKey key) {
    pthread_mutex_lock(&library->lock);
    Rebuild *rebuild = g_hash_table_lookup(library->rebuilds, key.text);
    bool first = !rebuild;
    if (first) {
        rebuild = g_memdup2(&(Rebuild){.key = key, .chain.fd = -1}, sizeof *rebuild);
        g_hash_table_insert(library->rebuilds, rebuild->key.text, rebuild);
    }
    rebuild->users++;
    while (!first && !rebuild->finished)
        pthread_cond_wait(&library->rebuilt, &library->lock);
    pthread_mutex_unlock(&library->lock);
    if (first)
        run_rebuild(library, record, rebuild);
    return rebuild;
}

static void leave_rebuild(Library *library, Rebuild *rebuild) {
    pthread_mutex_lock(&library->lock);
    bool last = --rebuild->users == 0;
    if (last && rebuild->succeeded)
        g_hash_table_remove(library->rebuilds, rebuild->key.text);
    pthread_mutex_unlock(&library->lock);
    if (last) {
        chain_free(&rebuild->chain);
        g_free(rebuild);
    }
}

bool library_draw(Library *library, const Record *record, const Chain *chain, Drawing *drawing,
                  DrawTimes *times, Error *error) {
    const Arrangement *arrangement = &record->arrangement;
    Feed feed = {library, level_key(record), arrangement->face_size, chain, .cursor.fd = -1};
    drawing->sky =
        (LevelReader){feed.key.text, feed.face_size, arrangement->hdr, read_level, &feed};
    bool drawn = renderer_draw(library->renderer, drawing, times, error);
    file_close(&feed.cursor.fd);
    if (!drawn && feed.missed) {
        double start = clock_now();
        Rebuild *rebuild = join_rebuild(library, record, feed.key);
        times->load += clock_now() - start;
        feed.chain = &rebuild->chain;
        if (rebuild->succeeded)
            drawn = renderer_draw(library->renderer, drawing, times, error);
        else
            *error = rebuild->error;
        leave_rebuild(library, rebuild);
    }
    drawing->sky = (LevelReader){0};
    return drawn;
}
