// What the files of library/ share.
#pragma once

#include <pthread.h>

#include "library/chains.h"
#include "store/store.h"

typedef struct Janitor Janitor;

struct Library {
    char *scratch;
    Store *store;
    Decoder *decoder;
    Renderer *renderer;
    LevelCache *levels;
    Chains *chains;
    Budget *memory, *decoders;
    Janitor *janitor;

    pthread_mutex_t builtins_lock;
    GHashTable *builtins; // their records, by id
};

// Names a record's levels in both caches.
typedef struct {
    char text[80];
} LevelKey;

LevelKey level_key(const Record *record);

// As library_find(), without the built-in skies.
bool find_stored(Library *library, const char *id, Freshness freshness, Record *record,
                 Error *error);

// Waits for a decoder and for memory, then runs decoder_prepare().
bool decode_chain(Library *library, const FoundSky *found, const AssembleOptions *options,
                  const Arrangement *decided, PreparedSky *prepared, Chain *chain, Error *error);
bool reserve_decoder(Library *library, Reservation *slot, Error *error);

// Makes a stored sky's levels again from its original files.
bool restore_chain(Library *library, const Record *record, Chain *chain, Error *error);

bool builtin_record(Library *library, const Builtin *builtin, Record *record, Error *error);
bool builtin_chain(Library *library, const Builtin *builtin, Chain *chain, Error *error);

// A thread that clears up after crashes, and trims the level cache.
Janitor *janitor_start(Library *library);
void janitor_stop(Janitor *janitor);
