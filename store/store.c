// What is the same for every backend: checking names, cleaning up after failures, and the sweep.
#include "base/log.h"
#include "store/backend.h"
#include "store/layout.h"

static _Thread_local const Store *being_swept;

Store *store_open(const char *location, const char *scratch, Error *error) {
    if (g_str_has_prefix(location, S3_SCHEME))
        return s3_store_open(location, scratch, error);
    if (*location && !strstr(location, "://"))
        return disk_store_open(location, error);
    error_set(error, ERROR_INTERNAL, NULL, "the store must be a directory or s3://BUCKET/PREFIX");
    return NULL;
}

void store_close(Store *store) {
    if (store)
        store->backend->close(store);
}

bool store_read_record(Store *store, const char *id, Freshness freshness, StoredRecord *record,
                       Error *error) {
    *record = (StoredRecord){0};
    if (!layout_is_id(id))
        return fail(error, ERROR_NOT_FOUND, NULL, "no sky can have this id");
    if (store->backend->read_record(store, id, freshness, record, error))
        return true;
    buffer_free(&record->text);
    *record = (StoredRecord){0};
    if (error->code == ERROR_NOT_FOUND)
        error_set(error, ERROR_NOT_FOUND, NULL, "there is no sky \"%s\"", id);
    return false;
}

Swap store_swap_record(Store *store, const char *id, const char *expected, Bytes text,
                       Error *error) {
    if (layout_is_id(id))
        return store->backend->swap_record(store, id, expected, text, error);
    error_set(error, ERROR_INTERNAL, NULL, "malformed id");
    return SWAP_REFUSED;
}

bool store_list(Store *store, const char *after, int limit, GPtrArray *ids, Error *error) {
    return store->backend->list(store, after ? after : "", limit, ids, error);
}

static void remove_folder(Store *store, const char *folder) {
    Error error;
    if (!store->backend->remove_batch(store, folder, &error))
        log_write(LOG_WARNING, "%s is left for the next sweep: %s", folder, error.detail);
}

bool store_put_batch(Store *store, const char *id, const char *batch, const Span *files, int count,
                     Error *error) {
    g_autofree char *folder = layout_batch_folder(id, batch);
    if (!folder)
        return fail(error, ERROR_INTERNAL, NULL, "malformed id or batch");
    if (store->backend->put_batch(store, folder, files, count, error))
        return true;
    remove_folder(store, folder);
    return false;
}

bool store_open_file(Store *store, const char *id, const char *batch, int index, Span *file,
                     Error *error) {
    *file = (Span){.fd = -1};
    g_autofree char *folder = layout_batch_folder(id, batch);
    if (!folder)
        return fail(error, ERROR_NOT_FOUND, NULL, "malformed id or batch");
    if (store->backend->open_file(store, folder, index, file, error))
        return true;
    file_close(&file->fd);
    if (error->code == ERROR_NOT_FOUND)
        error_set(error, ERROR_NOT_FOUND, NULL, "the sky \"%s\" has no file %d", id, index);
    return false;
}

void store_remove_batch(Store *store, const char *id, const char *batch) {
    g_autofree char *folder = layout_batch_folder(id, batch);
    if (folder)
        remove_folder(store, folder);
}

static void sweep(Store *store, int max_age, BatchInUse *in_use, void *context) {
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Error error;
    if (!store->backend->tidy_records(store, &error) ||
        !store->backend->find_old_batches(store, max_age, folders, &error)) {
        if (!store->interrupted)
            log_write(LOG_WARNING, "the store was not swept: %s", error.detail);
        return;
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, folders);
    for (void *folder; !store->interrupted && g_hash_table_iter_next(&each, &folder, NULL);) {
        g_autofree char *id = NULL, *batch = NULL;
        if (layout_split_folder(folder, &id, &batch) && !in_use(context, id, batch)) {
            log_write(LOG_INFO, "sweeping away %s, which no record names", (char *)folder);
            remove_folder(store, folder);
        }
    }
}

void store_sweep(Store *store, int max_age, BatchInUse *in_use, void *context) {
    being_swept = store;
    if (!store->interrupted)
        sweep(store, max_age, in_use, context);
    being_swept = NULL;
}

bool sweep_is_interrupted(void) {
    return being_swept && being_swept->interrupted;
}

void store_interrupt(Store *store) {
    store->interrupted = true;
}
