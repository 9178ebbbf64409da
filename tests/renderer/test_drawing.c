// What the renderer reads and keeps, and how it shares its workers.
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "renderer/renderer.h"
#include "sky/levels.h"
#include "tests/support/check.h"

enum { QUEUE = 4, CACHE_BYTES = 30 * MIB };

// A drawing of a sky whose levels are flat, each with its own number for red, and what became of
// it.
typedef struct {
    Renderer *renderer;
    Drawing drawing;
    bool unreadable;
    int rows_wanted; // if not 0, it is abandoned after so many
    sem_t *gate;     // if not NULL, the first strip waits for it

    pthread_t thread;
    bool drawn;
    Error error;
    unsigned levels_read; // a bit for each
    int finest_shown;
    size_t largest_strip;
    atomic_int rows;
} Trial;

static bool read_level(void *context, int level, G_GNUC_UNUSED size_t offset, size_t size,
                       void *into, Error *error) {
    Trial *trial = context;
    trial->levels_read |= 1u << level;
    memset(into, level, size);
    return !trial->unreadable || fail(error, ERROR_STORAGE_UNAVAILABLE, NULL, "no disk");
}

static bool take_rows(void *context, void *rows, int count, G_GNUC_UNUSED Error *error) {
    Trial *trial = context;
    size_t bytes = (size_t)4 * count * trial->drawing.view.width;
    for (const uint8_t *pixel = rows; pixel < (uint8_t *)rows + bytes; pixel += 4)
        trial->finest_shown = MIN(trial->finest_shown, pixel[0]);
    trial->largest_strip = MAX(trial->largest_strip, bytes);
    if (atomic_fetch_add(&trial->rows, count) == 0 && trial->gate)
        sem_wait(trial->gate);
    return true;
}

static bool is_abandoned(void *context) {
    const Trial *trial = context;
    return trial->rows_wanted && trial->rows >= trial->rows_wanted;
}

static Trial trial_of(void **state, const char *key, int face_size, int picture_size) {
    return (Trial){
        .renderer = *state,
        .drawing = {.sky = {key, face_size, .read = read_level},
                    .material = {{0.5, 0.5, 0.5}, 1, .orientation[3] = 1, .effect = DEFAULT_EFFECT},
                    .view = {picture_size, picture_size, .fov = 60, .sky = true,
                             .background = {1, 1, 1, 1}, .samples = 1},
                    .sink = take_rows,
                    .abandoned = is_abandoned},
        .finest_shown = 255,
    };
}

static void *run(void *argument) {
    Trial *trial = argument;
    trial->drawing.context = trial->drawing.sky.context = trial;
    trial->drawn = renderer_draw(trial->renderer, &trial->drawing, &(DrawTimes){0}, &trial->error);
    return NULL;
}

static void draw(Trial *trial) {
    run(trial);
    check_ok(trial->drawn, trial->error);
}

static void start(Trial *trial) {
    assert_int_equal(pthread_create(&trial->thread, NULL, run, trial), 0);
}

static void finish(Trial *trial) {
    pthread_join(trial->thread, NULL);
    check_ok(trial->drawn, trial->error);
}

static int open_renderer(void **state, int workers, size_t cache_bytes) {
    Error error;
    RendererOptions options = {workers, QUEUE, cache_bytes, .software = true};
    check_ok(*state = renderer_open(&options, &error), error);
    return 0;
}

static int one_worker(void **state) {
    return open_renderer(state, 1, CACHE_BYTES);
}

static int three_workers(void **state) {
    return open_renderer(state, 3, CACHE_BYTES);
}

static int close_renderer(void **state) {
    renderer_close(*state);
    return 0;
}

static void only_the_level_that_is_needed_is_read_and_only_once(void **state) {
    Trial first = trial_of(state, "a", 2048, 256), second = first;
    draw(&first);
    draw(&second);
    assert_int_equal(first.levels_read, 1 << 2);
    assert_int_equal(second.levels_read, 0);
    assert_in_range(renderer_stats(*state).cache_bytes, cube_bytes(512), cube_bytes(520));
}

static void the_level_never_depends_on_what_is_cached(void **state) {
    Trial large = trial_of(state, "a", 512, 256), small = trial_of(state, "a", 512, 64);
    draw(&large);
    draw(&small);
    assert_int_equal(large.finest_shown, 0);
    assert_int_equal(small.finest_shown, 2);
}

static void the_finest_level_is_the_largest_that_fits(void **state) {
    Trial zoomed = trial_of(state, "a", 8192, 64);
    zoomed.drawing.view.fov = 0.01;
    draw(&zoomed);
    assert_int_equal(level_size(8192, zoomed.finest_shown), 1024);
}

static void nothing_gets_round_max_detail(void **state) {
    for (Projection projection = 0; projection <= PROJECTION_BALL; projection++) {
        Trial trial = trial_of(state, "a", 512, 300);
        View *view = &trial.drawing.view;
        view->projection = projection, view->fov = 1;
        view->samples = projection == PROJECTION_PERSPECTIVE ? 16 : 1;
        view->probes = projection == PROJECTION_ORTHO;
        Trial capped = trial;
        capped.drawing.max_detail = 63;
        draw(&trial);
        draw(&capped);
        assert_in_range(trial.finest_shown, 0, 3);
        assert_int_equal(level_size(512, capped.finest_shown), 32);
    }
}

static void a_failed_read_fails_that_drawing_alone(void **state) {
    Trial broken = trial_of(state, "a", 64, 64), sound = broken;
    broken.unreadable = true;
    run(&broken);
    check_refused(broken.drawn, broken.error, ERROR_STORAGE_UNAVAILABLE, "no disk");
    assert_int_equal(broken.rows, 0);
    draw(&sound);
    assert_int_equal(sound.levels_read, 1);
    assert_true(renderer_is_healthy(*state));
}

static void an_abandoned_drawing_stops(void **state) {
    Trial trial = trial_of(state, "a", 8, 4096);
    trial.rows_wanted = 1;
    run(&trial);
    check_refused(trial.drawn, trial.error, ERROR_BUSY, "no longer wanted");
    assert_in_range(trial.rows, 1, 64);
}

static void wait_until_queued(Renderer *renderer, uint64_t count) {
    while (renderer_stats(renderer).queued < count)
        g_usleep(1000);
}

static void small_pictures_pass_a_large_one_and_the_queue_is_bounded(void **state) {
    sem_t gate;
    sem_init(&gate, 0, 0);
    Trial large = trial_of(state, "a", 8, 8192), small[QUEUE + 1];
    large.gate = &gate;
    for (start(&large); large.rows == 0;)
        g_usleep(1000);
    for (int i = 0; i <= QUEUE; i++)
        small[i] = trial_of(state, "a", 8, 64);
    for (int i = 0; i < QUEUE; i++)
        start(&small[i]);
    wait_until_queued(*state, QUEUE);
    run(&small[QUEUE]);
    check_refused(small[QUEUE].drawn, small[QUEUE].error, ERROR_BUSY, "waiting");

    sem_post(&gate);
    for (int i = 0; i < QUEUE; i++)
        finish(&small[i]);
    assert_in_range(large.rows, 1, 8191);
    finish(&large);
    assert_in_range(large.largest_strip, 1, MIB);
}

static void draw_together(void **state, const char *const keys[QUEUE]) {
    Trial trials[QUEUE];
    for (int i = 0; i < QUEUE; i++) {
        trials[i] = trial_of(state, keys[i], 2048, 512);
        start(&trials[i]);
    }
    for (int i = 0; i < QUEUE; i++) {
        finish(&trials[i]);
        assert_int_equal(trials[i].finest_shown, 1);
    }
}

static void many_waiters_share_one_load(void **state) {
    draw_together(state, (const char *[]){"a", "a", "a", "a"});
    assert_int_equal(renderer_stats(*state).cache_misses, 1);
}

static void skies_that_each_fill_the_cache_take_turns(void **state) {
    draw_together(state, (const char *[]){"a", "b", "c", "d"});
    assert_int_equal(renderer_stats(*state).cache_evictions, QUEUE - 1);
}

// The sanitizers have allocators of their own, which hold on to memory and never run out.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static size_t bytes_allocated(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void idle_workers_let_go_of_evicted_skies(void **state) {
    draw_together(state, (const char *[]){"a", "a", "a", "a"});
    size_t before = bytes_allocated();
    Trial other = trial_of(state, "b", 512, 256);
    draw(&other);
    for (int wait = 0; bytes_allocated() > before - 10 * MIB; wait++, g_usleep(10000))
        check(wait < 3000, "the evicted sky's memory is still held");
}

static int large_cache(void **state) {
    return open_renderer(state, 1, 1024 * MIB);
}

static void lack_of_memory_is_an_error_and_not_a_black_picture(void **state) {
    g_autofree char *statm = NULL;
    assert_true(g_file_get_contents("/proc/self/statm", &statm, NULL, NULL));
    struct rlimit usual;
    getrlimit(RLIMIT_AS, &usual);
    struct rlimit tight = {strtoul(statm, NULL, 10) * getpagesize() + 200 * MIB, usual.rlim_max};
    Trial huge = trial_of(state, "a", 4096, 64), modest = trial_of(state, "a", 4096, 64);
    huge.drawing.view.fov = 1;
    setrlimit(RLIMIT_AS, &tight);
    run(&huge);
    setrlimit(RLIMIT_AS, &usual);
    check_refused(huge.drawn, huge.error, ERROR_BUSY, "out of memory");
    assert_int_equal(huge.rows, 0);
    draw(&modest);
    assert_int_equal(modest.finest_shown, 5);
}
#endif

#define WITH(setup, test) cmocka_unit_test_setup_teardown(test, setup, close_renderer)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH(one_worker, only_the_level_that_is_needed_is_read_and_only_once),
        WITH(one_worker, the_level_never_depends_on_what_is_cached),
        WITH(one_worker, the_finest_level_is_the_largest_that_fits),
        WITH(one_worker, nothing_gets_round_max_detail),
        WITH(one_worker, a_failed_read_fails_that_drawing_alone),
        WITH(one_worker, an_abandoned_drawing_stops),
        WITH(one_worker, small_pictures_pass_a_large_one_and_the_queue_is_bounded),
        WITH(three_workers, many_waiters_share_one_load),
        WITH(three_workers, skies_that_each_fill_the_cache_take_turns),
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
        WITH(three_workers, idle_workers_let_go_of_evicted_skies),
        WITH(large_cache, lack_of_memory_is_an_error_and_not_a_black_picture),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
