// Draws the presets of every sky in a tree, several at a time.
#pragma once

#include <pthread.h>

#include "client/remote.h"
#include "client/thumbs/parcels.h"

typedef struct {
    const Arguments *arguments;
    const Tree *tree;
    const cJSON *presets; // as the server lists them

    // The results, which start as zeros but for the array.
    int drawn, skipped;  // skies
    int pictures;        // that were written
    GPtrArray *failures; // cJSON objects with "sky", "code" and "detail"
    bool stopped;        // by `error`, which every other sky would have met too
    int untidy;          // parcels that may be left on the server
    Error error;
    pthread_mutex_t lock;
} Batch;

void batch_run(Batch *batch);
void batch_add_failure(Batch *batch, const char *sky, const Error *error);
