// Requests that meet in the caches, the workers and the store.
#include "tests/support/faulty.h"
#include "tests/support/marked.h"
#include "tests/support/traffic.h"

enum { SKIES = 4, VIEWS = 12, SIZE = 128 };

// Its cubemap cache holds two of the skies, and it keeps no levels on disk.
static int start_cramped_daemon(void **state) {
    *state = daemon_start("--workers", "3", "--cache-mb", "1", "--disk-cache-mb", "0", NULL);
    return 0;
}

static Response get_view(const Daemon *daemon, int view) {
    static const char *const kinds[] = {"width=300", "width=20", "width=90&projection=planet"};
    return http_get(daemon, "/render?id=sky-%d&yaw=%d&%s", view % SKIES, view * 30,
                    kinds[view % G_N_ELEMENTS(kinds)]);
}

typedef struct {
    const Daemon *daemon;
    Response alone[VIEWS];
} Album;

static bool compare_a_view(void *context, GRand *random) {
    const Album *album = context;
    int view = g_rand_int_range(random, 0, VIEWS);
    g_auto(Response) response = get_view(album->daemon, view);
    const Buffer *expected = &album->alone[view].body;
    assert_int_equal(response.status, 200);
    assert_int_equal(response.body.size, expected->size);
    assert_memory_equal(response.body.data, expected->data, expected->size);
    return true;
}

static void upload_skies(const Daemon *daemon) {
    for (int number = 0; number < SKIES; number++) {
        g_autofree char *id = g_strdup_printf("sky-%d", number);
        upload_sky(daemon, id, smooth_sky, SIZE - number, NULL);
    }
}

static void the_bytes_are_the_same_whatever_is_cached_and_whoever_draws(void **state) {
    Album album = {.daemon = *state};
    Daemon *roomy = daemon_start("--workers", "1", NULL);
    upload_skies(roomy);
    for (int view = 0; view < VIEWS; view++)
        album.alone[view] = get_view(roomy, view);
    daemon_stop(roomy);

    upload_skies(album.daemon);
    Crowd *crowd = crowd_start(6, compare_a_view, &album);
    crowd_wait(crowd, 6 * VIEWS);
    crowd_stop(crowd);
    assert_true(daemon_metric(album.daemon, "skyboxd_cache_hits_total") > 0);
    assert_true(daemon_metric(album.daemon, "skyboxd_cache_evictions_total") > 0);
    for (int view = 0; view < VIEWS; view++)
        response_free(&album.alone[view]);
}

static void mixed_traffic_leaves_nothing_behind(void **state) {
    Traffic traffic = {*state, SKIES, .face_size = 32};
    traffic_prepare(&traffic);
    Crowd *crowd = crowd_start(8, traffic_anything, &traffic);
    crowd_wait(crowd, 300);
    crowd_stop(crowd);
    wait_until_idle(traffic.daemon);
    marked_upload(traffic.daemon, SKIES, 0, 1); // the one that comes and goes
    assert_true(holds_only(traffic.daemon, SKIES + 1));
}

static void racing_writers_leave_one_whole_sky(void **state) {
    Traffic traffic = {*state, .skies = 1, .face_size = 8};
    traffic_prepare(&traffic);
    Crowd *writers = crowd_start(6, traffic_replacement, &traffic);
    Crowd *viewers = crowd_start(2, traffic_picture, &traffic);
    crowd_wait(writers, 24);
    crowd_stop(viewers);
    crowd_stop(writers);
    int edition = marked_edition(marked_get(traffic.daemon, 0), 0);
    check_originals(traffic.daemon, 0, edition, traffic.face_size);
    assert_true(holds_only(traffic.daemon, 1));
}

int main(void) {
#define CRAMPED_TEST(test)                                                                         \
    cmocka_unit_test_setup_teardown(test, start_cramped_daemon, daemon_teardown)
    const struct CMUnitTest tests[] = {
        CRAMPED_TEST(the_bytes_are_the_same_whatever_is_cached_and_whoever_draws),
        CRAMPED_TEST(racing_writers_leave_one_whole_sky),
        daemon_unit_test(mixed_traffic_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
