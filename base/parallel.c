#include "base/parallel.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_PROCESSORS = 6 };

typedef struct {
    ParallelTask *task;
    void *context;
    int count;
    atomic_int next;
} Loop;

static int spared_processors;

static void *take_turns(void *argument) {
    Loop *loop = argument;
    for (int index; (index = loop->next++) < loop->count;)
        loop->task(loop->context, index);
    return NULL;
}

int parallel_width(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    return CLAMP(CPU_COUNT(&allowed) - spared_processors, 1, MAX_PROCESSORS);
}

void parallel_spare_processor(void) {
    spared_processors = 1;
}

void parallel_spread(int count, int width, ParallelTask *task, void *context) {
    Loop loop = {.task = task, .context = context, .count = count};
    pthread_t threads[PARALLEL_WIDEST];
    int wanted = CLAMP(count, 1, width) - 1, started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, take_turns, &loop) == 0)
        started++;
    take_turns(&loop);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

void parallel_for(int count, ParallelTask *task, void *context) {
    parallel_spread(count, parallel_width(), task, context);
}
