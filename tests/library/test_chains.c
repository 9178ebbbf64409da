#include "library/chains.h"
#include "tests/support/check.h"

typedef struct {
    Chains *chains;
    GThread *waiter;
} Meeting;

static bool make_at_once(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Chain *chain,
                         G_GNUC_UNUSED Error *error) {
    return true;
}

static void *obtain(void *chains) {
    return chains_obtain(chains, "content", 1, make_at_once, NULL, &(Error){0});
}

static bool lose_files_while_another_waits(void *context, G_GNUC_UNUSED Chain *chain,
                                           Error *error) {
    Meeting *meeting = context;
    meeting->waiter = g_thread_new("waiter", obtain, meeting->chains);
    g_usleep(200 * 1000); // for it to start waiting
    return fail(error, ERROR_NOT_FOUND, NULL, "replaced");
}

static void
one_skys_lost_files_do_not_fail_another_of_the_same_content(G_GNUC_UNUSED void **state) {
    LevelCache *no_levels = level_cache_new("/dev/null/levels", 0, 0);
    Meeting meeting = {.chains = chains_new(no_levels, 1)};
    Error error;
    check_refused(chains_obtain(meeting.chains, "content", 1, lose_files_while_another_waits,
                                &meeting, &error),
                  error, ERROR_NOT_FOUND, "replaced");
    SharedChain *shared = g_thread_join(meeting.waiter);
    assert_non_null(shared);
    shared_chain_release(shared);
    chains_free(meeting.chains);
    level_cache_free(no_levels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_skys_lost_files_do_not_fail_another_of_the_same_content),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
