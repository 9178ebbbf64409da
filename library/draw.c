// Feeds the renderer the levels that it lacks: from a chain in memory, from the level cache, or
// failing both from a chain that is made again.
#include "library/internal.h"

#include "base/clock.h"
#include "sky/levels.h"

typedef struct {
    Library *library;
    const Record *record;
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

static bool make_chain(void *context, Chain *chain, Error *error) {
    const Feed *feed = context;
    const Builtin *builtin = feed->record->builtin;
    return builtin ? builtin_chain(feed->library, builtin, chain, error)
                   : restore_chain(feed->library, feed->record, chain, error);
}

bool library_draw(Library *library, const Record *record, const Chain *chain, Drawing *drawing,
                  DrawTimes *times, Error *error) {
    const Arrangement *arrangement = &record->arrangement;
    Feed feed = {library, record, level_key(record), arrangement->face_size, .cursor.fd = -1};
    SharedChain *shared = chains_find(library->chains, feed.key.text);
    feed.chain = shared ? shared_chain(shared) : chain;
    drawing->sky =
        (LevelReader){feed.key.text, feed.face_size, arrangement->hdr, read_level, &feed};
    decoder_give_way(library->decoder);
    bool drawn = renderer_draw(library->renderer, drawing, times, error);
    file_close(&feed.cursor.fd);
    if (!drawn && feed.missed) {
        double start = clock_now();
        shared =
            chains_obtain(library->chains, feed.key.text, feed.face_size, make_chain, &feed, error);
        times->load += clock_now() - start;
        feed.chain = shared ? shared_chain(shared) : NULL;
        drawn = shared && renderer_draw(library->renderer, drawing, times, error);
    }
    shared_chain_release(shared);
    drawing->sky = (LevelReader){0};
    return drawn;
}
