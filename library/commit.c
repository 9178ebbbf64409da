// Changes to the stored skies. Each reads the record, decides, and swaps; if another writer came
// between, it starts again. So a material change can never bring back a replaced sky.
#include "library/internal.h"

#include <string.h>
#include <time.h>

enum { MAX_ATTEMPTS = 64, BATCH_DIGITS = 32 };

typedef struct {
    enum { CHANGE_PUT, CHANGE_MATERIAL, CHANGE_DELETE } kind;
    const char *id;
    const Material *material; // for CHANGE_MATERIAL
    Record *next;             // given to CHANGE_PUT, and made by CHANGE_MATERIAL

    // What was there before. A damaged record can be replaced or deleted, but not read.
    bool existed, readable;
    Record previous;
} Change;

static bool refuse_absent(const char *id, Error *error) {
    if (builtin_find(id))
        return fail(error, ERROR_NOT_FOUND, "id",
                    "nothing is stored as %s, and the built-in sky of that name cannot change", id);
    return fail(error, ERROR_NOT_FOUND, "id", "there is no sky with the id %s", id);
}

static bool decide(Library *library, Change *change, StoredRecord *stored, Error *error) {
    change->existed = store_read_record(library->store, change->id, READ_LATEST, stored, error);
    if (!change->existed && error->code != ERROR_NOT_FOUND)
        return false;
    if (!change->existed && change->kind != CHANGE_PUT)
        return refuse_absent(change->id, error);
    change->readable = change->existed && record_parse(change->id, buffer_bytes(&stored->text),
                                                       &change->previous, error);
    if (change->kind != CHANGE_MATERIAL)
        return true;
    if (!change->readable)
        return false;
    *change->next = change->previous;
    change->next->material = *change->material;
    record_seal(change->next);
    return true;
}

static Swap attempt(Library *library, Change *change, Error *error) {
    StoredRecord stored = {0};
    bool decided = decide(library, change, &stored, error);
    buffer_free(&stored.text);
    if (!decided)
        return SWAP_REFUSED;
    g_autofree char *text = change->next ? record_serialize(change->next) : g_strdup("");
    return store_swap_record(library->store, change->id, change->existed ? stored.tag : "",
                             bytes_of_text(text), error);
}

// A sky that is taken down leaves no copy in the level cache either.
static void discard_previous(Library *library, const Change *change) {
    const Record *previous = &change->previous;
    if (!change->readable || change->kind == CHANGE_MATERIAL)
        return;
    store_remove_batch(library->store, change->id, previous->batch.hex);
    if (!change->next || strcmp(change->next->content.hex, previous->content.hex) != 0)
        chains_discard(library->chains, level_key(previous).text, previous->arrangement.face_size);
}

static Swap apply(Library *library, Change *change, Error *error) {
    for (int attempts = 1; attempts <= MAX_ATTEMPTS; attempts++) {
        Swap swap = attempt(library, change, error);
        if (swap == SWAP_DONE)
            discard_previous(library, change);
        if (swap != SWAP_CONFLICT)
            return swap;
        g_usleep(g_random_int_range(0, 1000 * attempts)); // so that rivals fall out of step
    }
    error_set(error, ERROR_BUSY, NULL, "%s is being changed by too many at once", change->id);
    return SWAP_REFUSED;
}

bool library_commit(Library *library, const char *id, NewSky *sky, bool *replaced, Error *error) {
    Record *record = &sky->record;
    g_strlcpy(record->id, id, sizeof record->id);
    strftime(record->created, sizeof record->created, "%FT%TZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    record->batch = digest_shorten(digest_random(), BATCH_DIGITS);
    if (!store_put_batch(library->store, id, record->batch.hex, sky->originals, record->file_count,
                         error))
        return false;

    Change change = {.kind = CHANGE_PUT, .id = id, .next = record};
    Swap swap = apply(library, &change, error);
    if (swap == SWAP_REFUSED)
        store_remove_batch(library->store, id, record->batch.hex);
    if (swap != SWAP_DONE)
        return false;
    *replaced = change.existed;
    chains_add(library->chains, level_key(record).text, record->arrangement.face_size, &sky->chain);
    return true;
}

bool library_set_material(Library *library, const char *id, const Material *material,
                          Record *record, Error *error) {
    Change change = {.kind = CHANGE_MATERIAL, .id = id, .material = material, .next = record};
    return apply(library, &change, error) == SWAP_DONE;
}

bool library_delete(Library *library, const char *id, Error *error) {
    Change change = {.kind = CHANGE_DELETE, .id = id};
    return apply(library, &change, error) == SWAP_DONE;
}
