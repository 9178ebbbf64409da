// The books of the cubemap cache, with numbers standing for textures.
#include "renderer/cache.h"

#include <pthread.h>
#include <stdatomic.h>

#include "tests/support/check.h"

enum { BUDGET = 100, WIDTH = 1 };

static int setup(void **state) {
    *state = cache_new(BUDGET);
    return 0;
}

static int teardown(void **state) {
    cache_free(*state);
    return 0;
}

// Holds the entry, whose texture is its key's first letter.
static Lease hold(Cache *cache, const char *key, size_t bytes) {
    Lease lease = cache_acquire(cache, key, WIDTH, bytes);
    if (!lease.loaded) {
        lease.texture = (uint8_t)key[0];
        cache_publish(cache, &lease);
    }
    return lease;
}

static void use(Cache *cache, const char *key, size_t bytes) {
    Lease lease = hold(cache, key, bytes);
    cache_release(cache, &lease);
}

static void check_garbage(Cache *cache, const char *textures) {
    do
        assert_int_equal(cache_take_garbage(cache), *textures);
    while (*textures++);
}

static RendererStats stats_of(Cache *cache) {
    RendererStats stats;
    cache_report(cache, &stats);
    return stats;
}

static void the_least_recently_used_go_first_and_no_more_than_must(void **state) {
    use(*state, "a", 30);
    use(*state, "b", 30);
    use(*state, "c", 30);
    use(*state, "a", 30);
    check_garbage(*state, "");
    use(*state, "d", 60);
    check_garbage(*state, "bc");
    RendererStats stats = stats_of(*state);
    assert_int_equal(stats.cache_bytes, 90);
    assert_int_equal(stats.cache_entries, 2);
    assert_int_equal(stats.cache_hits, 1);
    assert_int_equal(stats.cache_misses, 4);
    assert_int_equal(stats.cache_evictions, 2);
}

static void an_entry_in_use_is_passed_over(void **state) {
    Lease oldest = hold(*state, "a", 40);
    use(*state, "a", 40);
    use(*state, "b", 40);
    use(*state, "c", 50);
    check_garbage(*state, "b");
    cache_release(*state, &oldest);
}

static void only_a_texture_of_the_same_shape_is_reused(void **state) {
    use(*state, "a", BUDGET);
    Lease same = cache_acquire(*state, "b", WIDTH, BUDGET);
    assert_false(same.loaded);
    assert_int_equal(same.texture, 'a');
    cache_publish(*state, &same);
    cache_release(*state, &same);
    Lease wider = cache_acquire(*state, "c", WIDTH + 1, BUDGET);
    assert_int_equal(wider.texture, 0);
    cache_release(*state, &wider);
    check_garbage(*state, "a");
}

static void a_failed_load_leaves_nothing_but_garbage(void **state) {
    Lease lease = cache_acquire(*state, "a", WIDTH, 10);
    lease.texture = 'x';
    cache_release(*state, &lease);
    check_garbage(*state, "x");
    assert_int_equal(stats_of(*state).cache_bytes, 0);
    assert_int_equal(stats_of(*state).cache_entries, 0);
}

static atomic_int bytes_held, faults;

// Any two of these entries are more than the budget, and one load in three fails.
static void *compete(void *cache) {
    for (int i = 0; i < 3000; i++) {
        const char key[] = {(char)('a' + i % 5), 0};
        Lease lease = cache_acquire(cache, key, WIDTH, 60);
        if (!lease.loaded) {
            faults += atomic_fetch_add(&bytes_held, 60) + 60 > BUDGET;
            sched_yield();
            bytes_held -= 60;
            lease.texture = (uint8_t)key[0];
            if (i % 3)
                cache_publish(cache, &lease);
        }
        faults += lease.texture != (uint8_t)key[0] || stats_of(cache).cache_bytes > BUDGET;
        cache_release(cache, &lease);
    }
    return NULL;
}

static void threads_wait_for_room_and_never_pass_the_budget(void **state) {
    pthread_t threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, compete, *state), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(faults, 0);
    assert_int_equal(stats_of(*state).cache_hits + stats_of(*state).cache_misses, 4 * 3000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_least_recently_used_go_first_and_no_more_than_must,
                                        setup, teardown),
        cmocka_unit_test_setup_teardown(an_entry_in_use_is_passed_over, setup, teardown),
        cmocka_unit_test_setup_teardown(only_a_texture_of_the_same_shape_is_reused, setup,
                                        teardown),
        cmocka_unit_test_setup_teardown(a_failed_load_leaves_nothing_but_garbage, setup, teardown),
        cmocka_unit_test_setup_teardown(threads_wait_for_room_and_never_pass_the_budget, setup,
                                        teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
