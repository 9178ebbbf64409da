// Clients that are slow or have gone, and a queue that is full.
#include <unistd.h>

#include "base/files.h"
#include "tests/support/crowd.h"
#include "tests/support/marked.h"
#include "tests/support/sockets.h"

// A billion samples, which keep a processor busy for much longer than these tests take.
#define ENDLESS_PICTURE "GET /render?id=sky-0&width=8192&samples=16&probes=true HTTP/1.1\r\n\r\n"

static int start_impatient_daemon(void **state) {
    Daemon *daemon = daemon_start("--client-timeout", "2", "--workers", "1", "--queue", "1",
                                  "--max-samples", "1e10", "--software", "true", NULL);
    marked_upload(daemon, 0, 0, 4);
    *state = daemon;
    return 0;
}

static bool drip(int socket) {
    g_usleep(100 * 1000);
    return socket_send(socket, "a") && !socket_is_closed(socket);
}

static void senders_that_stall_or_drip_are_cut_off(void **state) {
    const Daemon *daemon = *state;
    AUTO_CLOSE int silent = socket_open(daemon->port, "%s", "");
    AUTO_CLOSE int kept_alive = socket_open(daemon->port, "GET /healthz HTTP/1.1\r\n\r\n");
    AUTO_CLOSE int headers = socket_open(daemon->port, "GET /healthz HTTP/1.1\r\nX-Slow: ");
    AUTO_CLOSE int body =
        socket_open(daemon->port, "PUT /skyboxes/sky-0 HTTP/1.1\r\nContent-Length: 999999\r\n\r\n");
    wait_until(drip(headers) + drip(body) == 0);
    wait_until(socket_is_closed(silent) && socket_is_closed(kept_alive));
    check_edition(daemon, 0, 0);
}

static void a_reader_that_stalls_is_cut_off(void **state) {
    const Daemon *daemon = *state;
    // More than the sockets' buffers hold.
    const size_t size = 16 * MIB;
    g_auto(SkyForm) form = marked_form(1, 0, 4);
    g_autofree uint8_t *padded = g_malloc0(size);
    memcpy(padded, form.files[0].data, form.files[0].size);
    form.parts[0].bytes = (Bytes){padded, size};
    check_status(http_post_parts(daemon, "/skyboxes/large", form.parts, 6), 201);

    AUTO_CLOSE int reader =
        socket_open(daemon->port, "GET /skyboxes/large/files/right.png HTTP/1.1\r\n\r\n");
    wait_until(daemon_times_logged(daemon, "GET /skyboxes/large/files/right.png") == 1);
    g_autoptr(GString) received = socket_read_all(reader);
    assert_in_range(received->len, 1, size - 1);
}

static void a_full_queue_is_busy_until_its_clients_leave(void **state) {
    const Daemon *daemon = *state;
    int drawn = socket_open(daemon->port, ENDLESS_PICTURE);
    int queued = socket_open(daemon->port, ENDLESS_PICTURE);
    wait_until(daemon_metric(daemon, "skyboxd_queued_pictures") == 1);
    Response refusal = marked_get(daemon, 0);
    check_header(&refusal, "Retry-After", "1");
    check_problem(refusal, 503, "busy", NULL, "");
    check_status(http_get(daemon, "/healthz"), 200);

    // The time that the daemon takes does not count against a client.
    AUTO_CLOSE int idle = socket_open(daemon->port, "%s", "");
    wait_until(socket_is_closed(idle));
    assert_false(socket_is_closed(drawn) || socket_is_closed(queued));

    close(drawn);
    close(queued);
    wait_until(daemon_times_logged(daemon, "the picture is no longer wanted") == 2);
    wait_until_idle(daemon);
    check_edition(daemon, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(senders_that_stall_or_drip_are_cut_off),
        cmocka_unit_test(a_reader_that_stalls_is_cut_off),
        cmocka_unit_test(a_full_queue_is_busy_until_its_clients_leave),
    };
    return cmocka_run_group_tests(tests, start_impatient_daemon, daemon_teardown);
}
