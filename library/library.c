// Opening the library, and reading from it.
#include "library/internal.h"

#include <stdio.h>

#include "sky/levels.h"

// Seconds that a job waits for memory or a decoder before it is told to come back.
enum { PATIENCE = 20 };

static bool open_parts(Library *library, const LibraryOptions *options, Error *error) {
    g_autofree char *default_store = g_build_filename(options->data, "store", NULL);
    const char *store = options->store ? options->store : default_store;
    return (library->store = store_open(store, options->decoder.scratch, error)) &&
           (library->decoder = decoder_open(&options->decoder, error)) &&
           (library->renderer = renderer_open(&options->renderer, error));
}

Library *library_open(const LibraryOptions *options, Error *error) {
    g_autofree char *levels = g_build_filename(options->data, "levels", NULL);
    Library *library = g_new(Library, 1);
    *library = (Library){
        .scratch = g_strdup(options->decoder.scratch),
        .levels = level_cache_new(levels, options->level_bytes, options->renderer.cache_bytes),
        .memory = budget_new("memory", options->memory_bytes),
        .decoders = budget_new("decoder", options->decoders),
        .builtins_lock = PTHREAD_MUTEX_INITIALIZER,
        .builtins = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
    };
    library->chains = chains_new(library->levels, options->decoders);
    if (!open_parts(library, options, error)) {
        library_close(library);
        return NULL;
    }
    library->janitor = janitor_start(library);
    return library;
}

void library_close(Library *library) {
    if (!library)
        return;
    if (library->janitor)
        janitor_stop(library->janitor);
    renderer_close(library->renderer);
    decoder_close(library->decoder);
    store_close(library->store);
    chains_free(library->chains);
    level_cache_free(library->levels);
    budget_free(library->memory);
    budget_free(library->decoders);
    g_hash_table_unref(library->builtins);
    g_free(library->scratch);
    g_free(library);
}

Renderer *library_renderer(const Library *library) {
    return library->renderer;
}

Budget *library_memory(const Library *library) {
    return library->memory;
}

bool library_reserve(Library *library, size_t bytes, Reservation *reservation, Error *error) {
    if (bytes > budget_total(library->memory))
        return fail(error, ERROR_TOO_LARGE, NULL,
                    "this takes %zu MiB of memory, and the server has %zu MiB for such work; make "
                    "it smaller, or raise --memory-mb",
                    bytes / MIB + 1, budget_total(library->memory) / MIB);
    return budget_reserve(library->memory, bytes, PATIENCE, reservation, error);
}

bool reserve_decoder(Library *library, Reservation *slot, Error *error) {
    return budget_reserve(library->decoders, 1, PATIENCE, slot, error);
}

LevelKey level_key(const Record *record) {
    LevelKey key;
    snprintf(key.text, sizeof key.text, "%s-%d", record->content.hex, LEVELS_VERSION);
    return key;
}

bool find_stored(Library *library, const char *id, Freshness freshness, Record *record,
                 Error *error) {
    StoredRecord stored = {0};
    bool found = store_read_record(library->store, id, freshness, &stored, error) &&
                 record_parse(id, buffer_bytes(&stored.text), record, error);
    buffer_free(&stored.text);
    return found;
}

bool library_find(Library *library, const char *id, bool latest, Record *record, Error *error) {
    if (find_stored(library, id, latest ? READ_LATEST : READ_RECENT, record, error))
        return true;
    if (error->code != ERROR_NOT_FOUND)
        return false;
    const Builtin *builtin = builtin_find(id);
    return builtin ? builtin_record(library, builtin, record, error)
                   : fail(error, ERROR_NOT_FOUND, "id", "there is no sky with the id %s", id);
}

bool library_list(Library *library, const char *after, int limit, GPtrArray *ids, Error *error) {
    return store_list(library->store, after, limit, ids, error);
}

bool library_open_file(Library *library, const Record *record, int index, Span *file,
                       Error *error) {
    return store_open_file(library->store, record->id, record->batch.hex, index, file, error);
}
