#include "client/jobs.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    ParallelTask *task;
    void *context;
    int count;
    atomic_int next;
} Jobs;

static void *work(void *pointer) {
    Jobs *jobs = pointer;
    for (int index; (index = jobs->next++) < jobs->count;)
        jobs->task(jobs->context, index);
    return NULL;
}

void jobs_run(int count, int width, ParallelTask *task, void *context) {
    Jobs jobs = {task, context, count, 0};
    pthread_t threads[MAX_JOBS];
    int started = 0;
    while (started + 1 < MIN(count, width) && !pthread_create(&threads[started], NULL, work, &jobs))
        started++;
    work(&jobs);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
