// The ids in a directory of records, sorted in memory, so that a page costs the same however many
// there are. The directory is read at first need, not at start. Thread-safe.
#pragma once

#include <glib.h>
#include <pthread.h>

#include "base/error.h"

// Starts as {.lock = PTHREAD_MUTEX_INITIALIZER}.
typedef struct {
    pthread_mutex_t lock;
    GTree *ids; // NULL until it is loaded
} IdIndex;

void id_index_free(IdIndex *index);

// Reads the directory, unless that has been done.
bool id_index_load(IdIndex *index, int directory, Error *error);

// To be called after each change to the directory.
void id_index_update(IdIndex *index, const char *id, bool present);

// As store_list(), from a loaded index.
void id_index_page(IdIndex *index, const char *after, int limit, GPtrArray *ids);
