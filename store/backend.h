// What each kind of store implements. The contracts are those of store.h, whose functions have
// already checked every id and batch name.
#pragma once

#include <stdatomic.h>

#include "store/store.h"

#define S3_SCHEME "s3://"

typedef struct {
    void (*close)(Store *store);
    bool (*read_record)(Store *store, const char *id, Freshness freshness, StoredRecord *record,
                        Error *error);
    Swap (*swap_record)(Store *store, const char *id, const char *expected, Bytes text,
                        Error *error);
    bool (*list)(Store *store, const char *after, int limit, GPtrArray *ids, Error *error);
    // The first step of a sweep: finishes what interrupted swaps left undone.
    bool (*tidy_records)(Store *store, Error *error);
    // A batch is given by its folder, as layout_batch_folder() names it.
    bool (*put_batch)(Store *store, const char *folder, const Span *files, int count, Error *error);
    bool (*open_file)(Store *store, const char *folder, int index, Span *file, Error *error);
    bool (*remove_batch)(Store *store, const char *folder, Error *error);
    // Adds to the set the folders of the batches that no running upload can own.
    bool (*find_old_batches)(Store *store, int max_age, GHashTable *folders, Error *error);
} Backend;

// The first member of each backend's own struct.
struct Store {
    const Backend *backend;
    atomic_bool interrupted;
};

// Whether the calling thread is in a sweep that has been told to stop. That covers the reads that
// the sweep's BatchInUse makes, and no other thread's calls.
bool sweep_is_interrupted(void);

Store *disk_store_open(const char *directory, Error *error);
Store *s3_store_open(const char *location, const char *scratch, Error *error);
