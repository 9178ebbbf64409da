#include "library/chains.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { WRITER_NICENESS = 10 };

struct Chains {
    LevelCache *levels;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GHashTable *by_key;
    int writers, most_writers;
};

struct SharedChain {
    Chains *chains;
    char *key;
    int face_size, holders;
    enum { MAKING, MADE, FAILED } state;
    bool writing;
    atomic_bool discarded;
    Chain chain;
    Error error;
};

Chains *chains_new(LevelCache *levels, int writers) {
    Chains *chains = g_new(Chains, 1);
    *chains = (Chains){levels, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                       g_hash_table_new(g_str_hash, g_str_equal), .most_writers = writers};
    return chains;
}

void chains_free(Chains *chains) {
    pthread_mutex_lock(&chains->lock);
    while (chains->writers > 0)
        pthread_cond_wait(&chains->changed, &chains->lock);
    pthread_mutex_unlock(&chains->lock);
    g_hash_table_unref(chains->by_key);
    g_free(chains);
}

void chain_free(Chain *chain) {
    file_close(&chain->fd);
    reservation_release(&chain->memory);
}

// Needs the lock. Whoever comes next for this key starts afresh.
static void unlist(SharedChain *shared) {
    if (g_hash_table_lookup(shared->chains->by_key, shared->key) == shared)
        g_hash_table_remove(shared->chains->by_key, shared->key);
}

void shared_chain_release(SharedChain *shared) {
    if (!shared)
        return;
    pthread_mutex_t *lock = &shared->chains->lock;
    pthread_mutex_lock(lock);
    bool last = --shared->holders == 0;
    if (last)
        unlist(shared);
    pthread_mutex_unlock(lock);
    if (last) {
        chain_free(&shared->chain);
        g_free(shared->key);
        g_free(shared);
    }
}

static void *write_levels(void *argument) {
    SharedChain *shared = argument;
    Chains *chains = shared->chains;
    setpriority(PRIO_PROCESS, gettid(), WRITER_NICENESS);
    level_cache_put(chains->levels, shared->key, shared->face_size, shared->chain.fd,
                    &shared->discarded);
    pthread_mutex_lock(&chains->lock);
    shared->writing = false;
    pthread_cond_broadcast(&chains->changed);
    pthread_mutex_unlock(&chains->lock);
    shared_chain_release(shared);

    pthread_mutex_lock(&chains->lock);
    chains->writers--;
    pthread_cond_broadcast(&chains->changed);
    pthread_mutex_unlock(&chains->lock);
    return NULL;
}

// Needs the lock. If there is no thread to be had, the levels go uncached, as on a full disk.
static void start_writer(SharedChain *shared) {
    pthread_t writer;
    if (pthread_create(&writer, NULL, write_levels, shared) != 0)
        return;
    pthread_detach(writer);
    shared->writing = true;
    shared->holders++;
    shared->chains->writers++;
}

static void finish_making(SharedChain *shared, bool made) {
    Chains *chains = shared->chains;
    pthread_mutex_lock(&chains->lock);
    shared->state = made ? MADE : FAILED;
    pthread_cond_broadcast(&chains->changed);
    while (made && chains->writers == chains->most_writers)
        pthread_cond_wait(&chains->changed, &chains->lock);
    if (made)
        start_writer(shared);
    else
        unlist(shared);
    pthread_mutex_unlock(&chains->lock);
}

// Holds the key's chain once it is made or has failed. The first to come must make it instead.
static SharedChain *join(Chains *chains, const char *key, int face_size, bool *first) {
    pthread_mutex_lock(&chains->lock);
    SharedChain *shared = g_hash_table_lookup(chains->by_key, key);
    *first = !shared;
    if (*first) {
        shared = g_new(SharedChain, 1);
        *shared = (SharedChain){chains, g_strdup(key), face_size, .chain.fd = -1};
        g_hash_table_insert(chains->by_key, shared->key, shared);
    }
    shared->holders++;
    while (!*first && shared->state == MAKING)
        pthread_cond_wait(&chains->changed, &chains->lock);
    pthread_mutex_unlock(&chains->lock);
    return shared;
}

SharedChain *chains_obtain(Chains *chains, const char *key, int face_size, ChainMaker *make,
                           void *context, Error *error) {
    bool first;
    // Skies of the same content share a key, so another's files may be gone while ours are there.
    do {
        SharedChain *shared = join(chains, key, face_size, &first);
        if (first)
            finish_making(shared, make(context, &shared->chain, &shared->error));
        if (shared->state == MADE)
            return shared;
        *error = shared->error;
        shared_chain_release(shared);
    } while (!first && error->code == ERROR_NOT_FOUND);
    return NULL;
}

static bool take_over(void *given, Chain *chain, Error *error) {
    (void)error;
    *chain = *(Chain *)given;
    *(Chain *)given = (Chain){.fd = -1};
    return true;
}

void chains_add(Chains *chains, const char *key, int face_size, Chain *chain) {
    shared_chain_release(chains_obtain(chains, key, face_size, take_over, chain, &(Error){0}));
    chain_free(chain); // if the same sky was here already
}

SharedChain *chains_find(Chains *chains, const char *key) {
    pthread_mutex_lock(&chains->lock);
    SharedChain *shared = g_hash_table_lookup(chains->by_key, key);
    if (shared && shared->state == MADE)
        shared->holders++;
    else
        shared = NULL;
    pthread_mutex_unlock(&chains->lock);
    return shared;
}

const Chain *shared_chain(const SharedChain *shared) {
    return &shared->chain;
}

void chains_discard(Chains *chains, const char *key, int face_size) {
    pthread_mutex_lock(&chains->lock);
    SharedChain *shared = g_hash_table_lookup(chains->by_key, key);
    if (shared) {
        shared->discarded = true;
        shared->holders++;
        unlist(shared);
        while (shared->writing)
            pthread_cond_wait(&chains->changed, &chains->lock);
    }
    pthread_mutex_unlock(&chains->lock);
    shared_chain_release(shared);
    level_cache_remove(chains->levels, key, face_size);
}
