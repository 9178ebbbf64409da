// More clients than the daemon has room for, and a stop in the midst of them.
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/support/faulty.h"
#include "tests/support/marked.h"
#include "tests/support/sockets.h"
#include "tests/support/traffic.h"

enum { CLIENTS = 64, STALLED = 300, SIZE = 16 };

static void a_crowd_gets_right_pictures_or_a_clean_refusal(G_GNUC_UNUSED void **state) {
    static const char *const stalls[] = {
        "", "GET /render HTTP/1.1\r\nAccept: ",
        "PUT /skyboxes/sky-0 HTTP/1.1\r\nContent-Length: 9999\r\n\r\nhalf a sky"};
    Daemon *daemon = daemon_start("--workers", "2", "--queue", "16", "--cache-mb", "1",
                                  "--client-timeout", "600", NULL);
    Traffic traffic = {daemon, .skies = 6, .face_size = 128};
    traffic_prepare(&traffic);
    int stalled[STALLED];
    for (int i = 0; i < STALLED; i++)
        stalled[i] = socket_open(daemon->port, "%s", stalls[i % G_N_ELEMENTS(stalls)]);

    // They rest a little, or they would leave the decoders, which give way, no time at all.
    Traffic viewing = traffic;
    viewing.pause = 50 * 1000;
    Crowd *viewers = crowd_start(CLIENTS, traffic_picture, &viewing);
    Crowd *sellers = crowd_start(2, traffic_replacement, &traffic);
    crowd_wait(sellers, 6);
    crowd_wait(viewers, 4 * CLIENTS);
    check_status(http_get(daemon, "/healthz"), 200);
    crowd_stop(viewers);
    crowd_stop(sellers);

    for (int i = 0; i < STALLED; i++) {
        assert_false(socket_is_closed(stalled[i]));
        close(stalled[i]);
    }
    wait_until_idle(daemon);
    assert_true(holds_only(daemon, traffic.skies));
    daemon_stop(daemon);
}

typedef struct {
    Daemon address; // a copy, which the restart leaves alone
    atomic_bool signalled;
    atomic_int acknowledged;
} Stop;

// Once the signal is sent a connection may be refused, but a reply that begins must be whole.
static bool was_turned_away(const Stop *stop, Response response) {
    if (response.status != 0)
        return false;
    check(stop->signalled && !*response.headers, "a reply was cut off");
    response_free(&response);
    g_usleep(10 * 1000);
    return true;
}

static bool view_until_stopped(void *context, G_GNUC_UNUSED GRand *random) {
    const Stop *stop = context;
    Response response = marked_get(&stop->address, 0);
    return !was_turned_away(stop, response) && marked_edition(response, 0) >= 0;
}

static bool replace_until_stopped(void *context, G_GNUC_UNUSED GRand *random) {
    Stop *stop = context;
    int edition = (stop->acknowledged + 1) % MARKS;
    Response response = marked_post(&stop->address, 0, edition, SIZE);
    if (was_turned_away(stop, response))
        return false;
    check_status(response, 200);
    stop->acknowledged = edition;
    return true;
}

static void sigterm_under_load_finishes_what_is_in_flight(void **state) {
    Daemon *daemon = *state;
    Stop stop = {.address = *daemon};
    marked_upload(daemon, 0, 0, SIZE);
    Crowd *viewers = crowd_start(4, view_until_stopped, &stop);
    Crowd *seller = crowd_start(1, replace_until_stopped, &stop);
    // The answer to Expect shows that this request has begun.
    AUTO_CLOSE int unfinished =
        socket_open(daemon->port, "PUT /skyboxes/sky-0/material HTTP/1.1\r\nContent-Length: 2\r\n"
                                  "Expect: 100-continue\r\n\r\n");
    assert_int_equal(read(unfinished, &(char){0}, 1), 1);
    crowd_wait(seller, 2);
    crowd_wait(viewers, 20);

    stop.signalled = true;
    kill(daemon->pid, SIGTERM);
    wait_until(!port_is_open(daemon->port));
    assert_true(socket_send(unfinished, "{}"));
    g_autoptr(GString) reply = socket_read_all(unfinished);
    check_contains(reply->str, "HTTP/1.1 200 OK");
    crowd_stop(viewers);
    crowd_stop(seller);
    assert_int_equal(daemon_signal(daemon, 0), 0);

    assert_true(holds_only(daemon, 1));
    daemon_restart(daemon);
    // One more upload may have come as the last connections closed.
    int edition = marked_edition(marked_get(daemon, 0), 0);
    assert_in_range((edition - stop.acknowledged + MARKS) % MARKS, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_gets_right_pictures_or_a_clean_refusal),
        daemon_unit_test(sigterm_under_load_finishes_what_is_in_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
