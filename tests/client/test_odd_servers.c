// What the real daemon cannot be made to do on cue, from a server that follows a script.
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/support/check.h"
#include "tests/support/client.h"
#include "tests/support/folders.h"

#define CTRL_C "^C" // a step: the signal comes between the next request and its reply
#define JSON "application/json"
#define BUSY "{\"name\": \"a\", \"status\": 503, \"code\": \"busy\", \"detail\": \"busy\"}"

typedef struct {
    const char *request; // how it starts
    int status;          // 0 hangs up
    const char *type;
    const char *body; // PREFIX stands for the last one that the client chose
} Step;

static const Step presets = {"GET /presets", 200, JSON, "{\"presets\": [{\"name\": \"../p\"}]}"};

// Bound to loopback, but not yet listening.
static int open_port(Desk *desk) {
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){60, 0}, sizeof(struct timeval));
    desk->port = ntohs(address.sin_port);
    return fd;
}

// Its headers, once its body has come too.
static char *read_request(int fd) {
    GString *head = g_string_new(NULL);
    char byte;
    while (!g_str_has_suffix(head->str, "\r\n\r\n") && read(fd, &byte, 1) == 1)
        g_string_append_c(head, byte);
    const char *length = strstr(head->str, "Content-Length:");
    for (long left = length ? strtol(strchr(length, ' '), NULL, 10) : 0; left > 0; left--)
        assert_int_equal(read(fd, &byte, 1), 1);
    return g_string_free(head, false);
}

// Runs the client through exactly these steps, and gives its status as waitpid() does.
static int play(Desk *desk, const char *line, const Step *steps) {
    AUTO_CLOSE int listener = open_port(desk);
    listen(listener, 8);
    int pid = skybox_start(desk, line);
    char prefix[64] = "";
    for (const Step *step = steps; step->request; step++) {
        AUTO_CLOSE int fd = accept(listener, NULL, NULL);
        g_autofree char *request = read_request(fd);
        if (g_str_equal(step->request, CTRL_C)) {
            kill(pid, SIGINT);
            step++;
        }
        check(g_str_has_prefix(request, step->request), "not %s: %s", step->request, request);
        sscanf(request, "POST /packs?prefix=%63s", prefix);
        if (step->status == 0)
            continue;
        g_autoptr(GString) body = g_string_new(step->body);
        g_string_replace(body, "PREFIX", prefix, 0);
        dprintf(fd,
                "HTTP/1.1 %d X\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
                "Retry-After: 1\r\nConnection: close\r\n\r\n%s",
                step->status, step->type, body->len, body->str);
    }
    file_close(&listener);
    return skybox_wait(desk, pid);
}

static void no_server_is_said_plainly(void **state) {
    Desk *desk = *state;
    AUTO_CLOSE int port = open_port(desk);
    assert_true(port >= 0);
    skybox(desk, 1, "list");
    check_contains(desk->err, "no server answers at http://127.0.0.1:");
}

static void another_kind_of_server_is_no_success(void **state) {
    Desk *desk = *state;
    const Step page[] = {{"GET /", 200, "text/html", "<p>Hello"}, {0}};
    assert_int_equal(WEXITSTATUS(play(desk, "list", page)), 1);
    check_contains(desk->err, "not as skyboxd does");
    assert_int_equal(WEXITSTATUS(play(desk, "render default -o a.png", page)), 1);
    g_autofree char *contents = folder_contents(desk->folder);
    assert_string_equal(contents, ".err .out");
}

static void a_server_cannot_steer_the_terminal(void **state) {
    Desk *desk = *state;
    const Step steps[] = {
        {"GET /skyboxes/a", 404, JSON, "{\"detail\": \"\\u001b]0;x\\u0007\\n\\u009b\\u202eé\"}"},
        {0}};
    play(desk, "show a", steps);
    assert_string_equal(desk->err, "skybox: \\u001b]0;x\\u0007\\u000a\\u009b\\u202eé\n");
}

static void a_busy_server_is_asked_again(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "in/a/", red_sky);
    const char *stored = "{\"skyboxes\": [{\"id\": \"PREFIX.a\", \"name\": \"a\"}]}";
    const Step steps[] = {presets,
                          {"POST /packs", 503, JSON, BUSY},
                          {"POST /packs", 201, JSON, "{\"skyboxes\": [], \"failed\": [" BUSY "]}"},
                          {"POST /packs", 201, JSON, stored},
                          {"GET /render", 503, JSON, BUSY},
                          {"GET /render", 200, "image/png", "picture"},
                          {"GET /skyboxes?after=skybox-tmp-", 200, JSON, stored},
                          {"DELETE /skyboxes/skybox-tmp-", 204, JSON, ""},
                          {0}};
    assert_int_equal(play(desk, "thumbs in -o out", steps), 0);
    check_contains(desk->out, "1 drawn, 0 already done, 0 failed");
}

static void names_from_a_server_stay_inside_and_apart(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "in/a/", red_sky);
    const Step picture = {"GET /render", 200, "image/png", "picture"};
    const Step steps[] = {presets,
                          {"POST /packs", 201, JSON,
                           "{\"skyboxes\": [{\"id\": \"theirs\", \"name\": \"..\"},"
                           "{\"name\": \"../../x\"}, {\"name\": \"/X\"}, {\"name\": \"_x\"}]}"},
                          picture,
                          picture,
                          picture,
                          picture,
                          {0}};
    assert_int_equal(play(desk, "thumbs in -o out --jobs 1", steps), 0);
    g_autofree char *folder = desk_path(desk, "out/a"), *contents = folder_contents(folder);
    assert_string_equal(contents, "_. _./..%2Fp.png _._.._x _._.._x/..%2Fp.png "
                                  "_X _X/..%2Fp.png _x-2 _x-2/..%2Fp.png");
}

static void a_sky_whose_reply_was_lost_is_found_and_deleted(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "a/", red_sky);
    const Step steps[] = {{"POST /packs", 0, NULL, NULL},
                          {"GET /skyboxes?after=skybox-tmp-", 200, JSON,
                           "{\"skyboxes\": [{\"id\": \"PREFIX.a\"}, {\"id\": \"theirs\"}]}"},
                          {"DELETE /skyboxes/skybox-tmp-", 204, JSON, ""},
                          {0}};
    assert_int_equal(WEXITSTATUS(play(desk, "check a", steps)), 1);
    assert_null(strstr(desk->err, "may be left"));
}

static void ctrl_c_waits_for_a_sky_that_is_being_stored(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "a/", red_sky);
    const Step steps[] = {{.request = CTRL_C},
                          {"POST /packs", 201, JSON, "{\"skyboxes\": [{\"id\": \"PREFIX.a\"}]}"},
                          {"DELETE /skyboxes/skybox-tmp-", 204, JSON, ""},
                          {0}};
    assert_int_equal(WTERMSIG(play(desk, "check a", steps)), SIGINT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        desk_unit_test(no_server_is_said_plainly),
        desk_unit_test(another_kind_of_server_is_no_success),
        desk_unit_test(a_server_cannot_steer_the_terminal),
        desk_unit_test(a_busy_server_is_asked_again),
        desk_unit_test(names_from_a_server_stay_inside_and_apart),
        desk_unit_test(a_sky_whose_reply_was_lost_is_found_and_deleted),
        desk_unit_test(ctrl_c_waits_for_a_sky_that_is_being_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
