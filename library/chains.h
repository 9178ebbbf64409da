// The skies whose every level is in memory for the moment, because they have just been uploaded or
// decoded again. Pictures are drawn from these while a thread copies them to the level cache, so
// nobody waits for that. Thread-safe.
#pragma once

#include "library/level_cache.h"
#include "library/library.h"

typedef struct Chains Chains;
typedef struct SharedChain SharedChain;

// At most `writers` chains are on their way to the level cache; the next waits.
Chains *chains_new(LevelCache *levels, int writers);
// Waits until they have got there.
void chains_free(Chains *chains);

// Takes over a chain.
void chains_add(Chains *chains, const char *key, int face_size, Chain *chain);

// A hold on the key's chain, if that is ready. Otherwise NULL.
SharedChain *chains_find(Chains *chains, const char *key);

// Fills in a chain, which is freed afterwards even if this fails.
typedef bool ChainMaker(void *context, Chain *chain, Error *error);

// A hold on the key's chain, which is made once however many ask at the same time.
SharedChain *chains_obtain(Chains *chains, const char *key, int face_size, ChainMaker *make,
                           void *context, Error *error);

const Chain *shared_chain(const SharedChain *shared);
// Accepts NULL.
void shared_chain_release(SharedChain *shared);

// Removes a sky from the level cache, and stops whatever would put it there.
void chains_discard(Chains *chains, const char *key, int face_size);

void chain_free(Chain *chain);
