#include "library/internal.h"

#include <semaphore.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

// Seconds. No commit takes as long as ORPHAN_AGE between its files and its record.
enum { FIRST_ROUND = 1, BETWEEN_ROUNDS = 3600, ORPHAN_AGE = 6 * 3600 };

struct Janitor {
    Library *library;
    pthread_t thread;
    sem_t stop;
};

static bool batch_in_use(void *library, const char *id, const char *batch) {
    Record record;
    Error error;
    if (find_stored(library, id, READ_LATEST, &record, &error))
        return strcmp(record.batch.hex, batch) == 0;
    return error.code != ERROR_NOT_FOUND;
}

// A crash can fall between the making of a scratch file and the dropping of its name. None needs
// its name, so this is safe for those in use too.
static void clear_scratch(const char *directory) {
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (g_str_has_prefix(name, SCRATCH_PREFIX))
            unlink(path);
    }
}

// False when it is time to stop.
static bool rest(Janitor *janitor, int seconds) {
    struct timespec until = clock_timespec(clock_now() + seconds);
    return TEMP_FAILURE_RETRY(sem_clockwait(&janitor->stop, CLOCK_MONOTONIC, &until)) != 0;
}

static void *make_rounds(void *argument) {
    Janitor *janitor = argument;
    pthread_setname_np(pthread_self(), "janitor");
    for (int seconds = FIRST_ROUND; rest(janitor, seconds); seconds = BETWEEN_ROUNDS) {
        clear_scratch(janitor->library->scratch);
        level_cache_trim(janitor->library->levels);
        store_sweep(janitor->library->store, ORPHAN_AGE, batch_in_use, janitor->library);
    }
    return NULL;
}

Janitor *janitor_start(Library *library) {
    Janitor *janitor = g_new0(Janitor, 1);
    janitor->library = library;
    sem_init(&janitor->stop, false, 0);
    if (pthread_create(&janitor->thread, NULL, make_rounds, janitor) != 0)
        g_error("no thread could be started");
    return janitor;
}

void janitor_stop(Janitor *janitor) {
    sem_post(&janitor->stop);
    store_interrupt(janitor->library->store);
    pthread_join(janitor->thread, NULL);
    g_free(janitor);
}
