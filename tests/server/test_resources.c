// How memory is shared out. The figures are worked by hand from docs/configuration.md.
#include "server/resources.h"
#include "tests/support/check.h"

static Resources plan(int workers, size_t memory_mb, int processors) {
    Options options = {.workers = workers, .cache_mb = 1024, .max_connections = 1024};
    return resources_plan(&options, (Machine){memory_mb * MIB, processors});
}

static void jobs_get_what_mesa_the_connections_and_the_cache_leave(G_GNUC_UNUSED void **state) {
    Resources few = plan(0, 4096, 2);
    assert_int_equal(few.workers, 2);
    assert_int_equal(few.connections, 1024);
    assert_int_equal(few.cache_bytes, 1024 * MIB);
    assert_int_equal(few.job_bytes, (4096 - 200 - 192 - 1024) * MIB);
    assert_int_equal(plan(0, 4096, 16).job_bytes, (4096 - 200 - 13 * 50 - 192 - 1024) * MIB);
}

static void little_memory_cuts_the_cache_and_the_connections(G_GNUC_UNUSED void **state) {
    Resources resources = plan(0, 200 + 576, 2);
    assert_int_equal(resources.connections, 512);
    assert_int_equal(resources.cache_bytes, (288 - 96) * MIB);
    assert_int_equal(resources.job_bytes, 288 * MIB);
}

static void many_processors_get_only_the_workers_that_fit(G_GNUC_UNUSED void **state) {
    assert_int_equal(plan(0, 1000, 64).workers, 3 + 4);
    assert_int_equal(plan(0, 100, 64).workers, 3);
    Resources insisted = plan(64, 1000, 64);
    assert_int_equal(insisted.workers, 64);
    assert_int_equal(insisted.job_bytes, 64 * MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_get_what_mesa_the_connections_and_the_cache_leave),
        cmocka_unit_test(little_memory_cuts_the_cache_and_the_connections),
        cmocka_unit_test(many_processors_get_only_the_workers_that_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
