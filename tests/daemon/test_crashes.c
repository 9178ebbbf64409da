// SIGKILL before each call by which a change touches the disk.
#include <signal.h>
#include <sys/wait.h>

#include "tests/support/crowd.h"
#include "tests/support/faulty.h"
#include "tests/support/marked.h"

enum { SIZE = 2, MOST_STEPS = 200 };

// The level cache is written after the reply, so the kill may be yet to come.
static bool is_idle_or_dead(const Daemon *daemon) {
    g_auto(Response) metrics = http_get(daemon, "/metrics");
    return metrics.status == 0 ||
           strstr((const char *)metrics.body.data, "\nskyboxd_memory_reserved_bytes 0\n");
}

// False if the change had too few steps to be killed.
static bool restart_if_killed(Faulty *faulty) {
    wait_until(is_idle_or_dead(faulty->daemon));
    if (atomic_exchange(&faulty->steps_to_kill, 0) > 0)
        return false;
    assert_int_equal(WTERMSIG(daemon_signal(faulty->daemon, 0)), SIGKILL);
    daemon_restart(faulty->daemon);
    return true;
}

static void arm(Faulty *faulty, int step) {
    assert_in_range(step, 1, MOST_STEPS);
    wait_until_idle(faulty->daemon);
    faulty->steps_to_kill = step;
}

// Gives the sky's edition, once its picture and its files agree on it.
static int check_whole(const Daemon *daemon) {
    int edition = marked_edition(marked_get(daemon, 0), 0);
    check_originals(daemon, 0, edition, SIZE);
    return edition;
}

static void a_killed_replacement_leaves_the_old_sky_or_the_new(void **state) {
    Faulty *faulty = *state;
    const Daemon *daemon = faulty->daemon;
    int old = 0, kept_old = 0, unacknowledged_new = 0;
    marked_upload(daemon, 0, old, SIZE);
    for (int step = 1, killed = true; killed; step++) {
        int new = (old + 1) % MARKS;
        arm(faulty, step);
        g_auto(Response) reply = marked_post(daemon, 0, new, SIZE);
        killed = restart_if_killed(faulty);
        int found = check_whole(daemon);
        check(reply.status == 0 ? found == old || found == new
                                : reply.status == 200 && found == new,
              "step %d: %ld, and edition %d after %d", step, reply.status, found, old);
        kept_old += found == old;
        unacknowledged_new += found == new &&reply.status == 0;
        old = found;
    }
    print_message("%d kills left the old sky, and %d the new one before the reply\n", kept_old,
                  unacknowledged_new);
    check(kept_old > 6 && unacknowledged_new > 6, "the kills missed the six files");
    wait_until(holds_only(daemon, 1));
    check_whole(daemon);
}

static void a_killed_delete_leaves_all_of_the_sky_or_nothing(void **state) {
    Faulty *faulty = *state;
    const Daemon *daemon = faulty->daemon;
    for (int step = 1, killed = true; killed; step++) {
        marked_upload(daemon, 0, 0, SIZE);
        arm(faulty, step);
        g_auto(Response) reply = marked_delete(daemon, 0);
        killed = restart_if_killed(faulty);
        assert_int_equal(reply.status, killed ? 0 : 204);
        if (step == 1) // the record goes first
            check_whole(daemon);
        else
            check_status(marked_get(daemon, 0), 404);
    }
    wait_until(holds_only(daemon, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        faulty_unit_test(a_killed_replacement_leaves_the_old_sky_or_the_new),
        faulty_unit_test(a_killed_delete_leaves_all_of_the_sky_or_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
