#include "server/watchdog.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/socket.h>

#include "base/clock.h"

#define SECONDS_BETWEEN_ROUNDS 0.5

struct Watchdog {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stop;
    bool stopping;
    GQueue watches;
};

struct Watch {
    Watchdog *watchdog;
    GList link;
    int socket;
    _Atomic double deadline;
};

static void *make_rounds(void *argument) {
    Watchdog *watchdog = argument;
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->stopping) {
        double now = clock_now();
        for (const GList *link = watchdog->watches.head; link; link = link->next) {
            const Watch *watch = link->data;
            if (watch->deadline < now)
                shutdown(watch->socket, SHUT_RDWR);
        }
        struct timespec next = clock_timespec(now + SECONDS_BETWEEN_ROUNDS);
        pthread_cond_clockwait(&watchdog->stop, &watchdog->lock, CLOCK_MONOTONIC, &next);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

Watchdog *watchdog_start(void) {
    Watchdog *watchdog = g_new(Watchdog, 1);
    *watchdog = (Watchdog){.lock = PTHREAD_MUTEX_INITIALIZER, .stop = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&watchdog->thread, NULL, make_rounds, watchdog) != 0)
        g_error("no thread could be started");
    return watchdog;
}

void watchdog_stop(Watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->lock);
    watchdog->stopping = true;
    pthread_cond_signal(&watchdog->stop);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
    g_free(watchdog);
}

Watch *watch_begin(Watchdog *watchdog, int socket, double deadline) {
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){watchdog, {.data = watch}, socket, deadline};
    pthread_mutex_lock(&watchdog->lock);
    g_queue_push_tail_link(&watchdog->watches, &watch->link);
    pthread_mutex_unlock(&watchdog->lock);
    return watch;
}

void watch_set_deadline(Watch *watch, double deadline) {
    watch->deadline = deadline;
}

void watch_end(Watch *watch) {
    pthread_mutex_lock(&watch->watchdog->lock);
    g_queue_unlink(&watch->watchdog->watches, &watch->link);
    pthread_mutex_unlock(&watch->watchdog->lock);
    g_free(watch);
}
