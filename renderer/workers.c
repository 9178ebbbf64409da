#include "renderer/workers.h"

#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "base/clock.h"

// In seconds. A job keeps its worker for a slice, and longer while no other waits.
static const double SLICE = 0.003, STUCK = 120;

typedef struct {
    Step *step;
    void *job;
    Error *error;
    StepResult result;
    sem_t finished;
    GList link;
} Task;

typedef struct {
    Workers *workers;
    pthread_t thread;
    Task *first; // its own, which it does before any in the queue
    pthread_cond_t woken;
    GList link;                 // in `idle`
    atomic_bool holds_garbage;  // it may have a hold on deleted textures
    _Atomic(double) step_began; // 0 between steps
} Worker;

struct Workers {
    Egl *egl;
    pthread_mutex_t lock;
    GQueue tasks;
    GQueue idle; // the last to work is the first woken, since its processor's cache is warm
    bool stopping;
    int wanted, count; // the same, once all have started
    Worker all[];
};

static void task_init(Task *task, Step *step, void *job, Error *error) {
    *task = (Task){.step = step, .job = job, .error = error, .link.data = task};
    sem_init(&task->finished, 0, 0);
}

static bool task_wait(Task *task) {
    while (sem_wait(&task->finished) != 0)
        continue; // a signal came
    sem_destroy(&task->finished);
    return task->result == STEP_DONE;
}

// These two need the lock.
static Worker *take_idle(Workers *workers) {
    GList *link = g_queue_pop_head_link(&workers->idle);
    return link ? link->data : NULL;
}

static void wake_all(Workers *workers) {
    for (Worker *worker; (worker = take_idle(workers));)
        pthread_cond_signal(&worker->woken);
}

// Puts an unfinished task behind those that wait, if any do.
static bool yield(Workers *workers, Task *task) {
    glFinish(); // so that another context sees what this one has loaded
    pthread_mutex_lock(&workers->lock);
    bool others_wait = workers->tasks.length > 0;
    if (others_wait)
        g_queue_push_tail_link(&workers->tasks, &task->link);
    pthread_mutex_unlock(&workers->lock);
    return others_wait;
}

static void release_garbage(Worker *worker, Canvas *canvas) {
    if (atomic_exchange(&worker->holds_garbage, false)) {
        canvas_release_textures(canvas);
        malloc_trim(0); // small textures come from the heap, which would keep their pages
    }
}

static void work_on(Worker *worker, Canvas *canvas, Task *task) {
    double slice_began = clock_now();
    do {
        double now = clock_now();
        if (now - slice_began > SLICE) {
            if (task != worker->first && yield(worker->workers, task)) {
                worker->step_began = 0;
                return;
            }
            slice_began = now;
        }
        worker->step_began = now;
        release_garbage(worker, canvas);
        task->result = task->step(canvas, task->job, task->error);
    } while (task->result == STEP_MORE);
    worker->step_began = 0;
    sem_post(&task->finished);
}

// Waits until there is something to do, which may be no task. False once it is time to stop.
static bool wait_for_work(Worker *worker, Task **task) {
    Workers *workers = worker->workers;
    pthread_mutex_lock(&workers->lock);
    while (!workers->tasks.length && !workers->stopping && !worker->holds_garbage) {
        if (g_queue_link_index(&workers->idle, &worker->link) < 0)
            g_queue_push_head_link(&workers->idle, &worker->link);
        pthread_cond_wait(&worker->woken, &workers->lock);
    }
    if (g_queue_link_index(&workers->idle, &worker->link) >= 0)
        g_queue_unlink(&workers->idle, &worker->link);
    GList *link = g_queue_pop_head_link(&workers->tasks);
    *task = link ? link->data : NULL;
    bool stopping = workers->stopping;
    pthread_mutex_unlock(&workers->lock);
    return !stopping;
}

static void *run_worker(void *argument) {
    Worker *worker = argument;
    GlContext *context = egl_enter(worker->workers->egl, worker->first->error);
    if (!context) {
        worker->first->result = STEP_FAILED;
        sem_post(&worker->first->finished);
        return NULL;
    }
    Canvas *canvas = canvas_new(worker->workers->wanted);
    work_on(worker, canvas, worker->first);
    worker->first = NULL;
    for (Task *task; wait_for_work(worker, &task);) {
        release_garbage(worker, canvas);
        if (task)
            work_on(worker, canvas, task);
    }
    canvas_free(canvas);
    egl_leave(worker->workers->egl, context);
    return NULL;
}

static bool start_worker(Workers *workers, Step *prepare, void *job, Error *error) {
    Task first;
    task_init(&first, prepare, job, error);
    Worker *worker = &workers->all[workers->count];
    *worker = (Worker){.workers = workers,
                       .first = &first,
                       .woken = PTHREAD_COND_INITIALIZER,
                       .link.data = worker};
    if ((errno = pthread_create(&worker->thread, NULL, run_worker, worker)))
        return fail_errno(error, "cannot start a worker");
    pthread_setname_np(worker->thread, "renderer");
    workers->count++;
    return task_wait(&first);
}

Workers *workers_start(Egl *egl, int count, Step *prepare, void *job, Error *error) {
    Workers *workers = g_malloc0(sizeof *workers + count * sizeof(Worker));
    workers->egl = egl;
    workers->wanted = count;
    pthread_mutex_init(&workers->lock, NULL);
    while (workers->count < count) {
        if (!start_worker(workers, prepare, job, error)) {
            workers_stop(workers);
            return NULL;
        }
    }
    return workers;
}

void workers_stop(Workers *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    wake_all(workers);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->count; i++) {
        pthread_join(workers->all[i].thread, NULL);
        pthread_cond_destroy(&workers->all[i].woken);
    }
    pthread_mutex_destroy(&workers->lock);
    g_free(workers);
}

bool workers_run(Workers *workers, Step *step, void *job, Error *error) {
    Task task;
    task_init(&task, step, job, error);
    pthread_mutex_lock(&workers->lock);
    g_queue_push_tail_link(&workers->tasks, &task.link);
    Worker *worker = take_idle(workers);
    pthread_mutex_unlock(&workers->lock);
    if (worker)
        pthread_cond_signal(&worker->woken);
    return task_wait(&task);
}

void workers_release_textures(Workers *workers) {
    pthread_mutex_lock(&workers->lock);
    for (int i = 0; i < workers->count; i++)
        workers->all[i].holds_garbage = true;
    wake_all(workers);
    pthread_mutex_unlock(&workers->lock);
}

bool workers_are_stuck(Workers *workers) {
    for (int i = 0; i < workers->count; i++) {
        double began = workers->all[i].step_began;
        if (began == 0 || clock_now() - began < STUCK)
            return false;
    }
    return true;
}
