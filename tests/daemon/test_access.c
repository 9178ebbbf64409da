// Who gets in, with a token and without.
#include <sys/stat.h>

#include "server/secrets.h"
#include "tests/support/check.h"
#include "tests/support/daemon.h"

#define GET(daemon, target, ...)                                                                   \
    http_request(daemon, "GET", target, (const char *[]){__VA_ARGS__, NULL}, (Bytes){0})

static void with_no_token_web_pages_stay_out(void **state) {
    const Daemon *daemon = *state;
    g_autofree char *own = g_strdup_printf("Origin: http://127.0.0.1:%d", daemon->port);
    check_status(GET(daemon, "/skyboxes", own), 200);
    check_status(GET(daemon, "/skyboxes", "Host: LocalHost:1"), 200);
    check_status(GET(daemon, "/skyboxes", "Host: [::1]"), 200);
    const char *const foreign[][2] = {
        {"Host: shop.example", "Host"},
        {"Host: 127.0.0.1.shop.example", "Host"},
        {"Host: localhost.shop.example:80", "Host"},
        {"Origin: https://shop.example", "Origin"},
        {"Origin: http://127.0.0.1:1", "Origin"},
        {"Origin: null", "Origin"},
        {"Sec-Fetch-Site: cross-site", "Origin"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        check_problem(GET(daemon, "/render", foreign[i][0]), 403, "forbidden", foreign[i][1], "--");
}

static void a_token_guards_all_but_the_public_routes(void **state) {
    (void)state;
    Daemon *daemon = daemon_start("--token", "open-sesame", NULL);
    const char *const guarded[] = {"/render",  "/skyboxes", "/skyboxes/default", "/metrics",
                                   "/presets", "/view",     "/nowhere",          "/skyboxes?key=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(guarded); i++) {
        Response response = http_get(daemon, "%s", guarded[i]);
        check_header(&response, "WWW-Authenticate", "Bearer");
        check_problem(response, 401, "unauthorized", NULL, "Authorization: Bearer");
    }
    check_problem(GET(daemon, "/render", "Authorization: Bearer open-sesam"), 401, "unauthorized",
                  NULL, "not the server's token");
    check_status(post_sky(daemon, "/skyboxes", smooth_sky, 8, NULL), 401);
    check_status(GET(daemon, "/healthz", "Host: shop.example"), 200);
    check_status(http_get(daemon, "/openapi.json"), 200);

    daemon->token = "open-sesame";
    check_status(http_get(daemon, "/render?token=open-sesame"), 400);
    g_auto(Response) record = post_sky(daemon, "/skyboxes", smooth_sky, 8, NULL);
    g_auto(Response) picture = http_get(daemon, "%s", json_get_text(record.json, "render_url"));
    check_header(&picture, "Cache-Control", "private, max-age=86400");
    g_autofree char *log = daemon_log(daemon);
    assert_null(strstr(log, "open-sesam"));
    daemon_stop(daemon);
}

// Without a daemon, since tests listen only on loopback.
static void an_outward_address_gets_a_lasting_token(void **state) {
    const Daemon *daemon = *state;
    Options first = {0};
    g_strlcpy(first.data, daemon->directory, sizeof first.data);
    Options second = first;
    Error error;
    check_ok(secrets_settle(&first, false, &error), error);
    check_ok(secrets_settle(&second, false, &error), error);
    assert_int_equal(strlen(first.token), 64);
    assert_string_equal(first.token, second.token);
    g_autofree char *path = g_build_filename(daemon->directory, "token", NULL);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void only_named_origins_may_read_replies(void **state) {
    (void)state;
    Daemon *daemon =
        daemon_start("--token=t", "--cors-origin=https://a.example/, https://b.example", NULL);
    const char *const asking[] = {"Origin: https://a.example", "Access-Control-Request-Method: PUT",
                                  NULL};
    g_auto(Response) preflight = http_request(daemon, "OPTIONS", "/skyboxes/x", asking, (Bytes){0});
    assert_int_equal(preflight.status, 204);
    check_header(&preflight, "Access-Control-Allow-Origin", "https://a.example");
    check_contains(preflight.headers, "Authorization");

    g_auto(Response) named = GET(daemon, "/skyboxes", "Origin: https://b.example");
    assert_int_equal(named.status, 401);
    check_header(&named, "Access-Control-Allow-Origin", "https://b.example");
    g_auto(Response) other = GET(daemon, "/healthz", "Origin: https://b.example.net");
    check_header(&other, "Access-Control-Allow-Origin", NULL);
    check_header(&other, "Vary", "Origin");
    daemon_stop(daemon);
}

static void the_metrics_address_serves_nothing_else(void **state) {
    (void)state;
    Daemon *daemon = daemon_start("--token=t", "--metrics-listen=127.0.0.1:0", NULL);
    static const char marker[] = "metrics at http://127.0.0.1:";
    g_autofree char *log = daemon_log(daemon);
    check_contains(log, marker);
    Daemon metrics = {.port = (int)g_ascii_strtoll(strstr(log, marker) + strlen(marker), NULL, 10)};
    assert_true(daemon_metric(&metrics, "skyboxd_cache_bytes") == 0);
    check_problem(http_get(&metrics, "/skyboxes"), 404, "not_found", NULL, "only /metrics");
    daemon_stop(daemon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_token_web_pages_stay_out),
        cmocka_unit_test(a_token_guards_all_but_the_public_routes),
        cmocka_unit_test(an_outward_address_gets_a_lasting_token),
        cmocka_unit_test(only_named_origins_may_read_replies),
        cmocka_unit_test(the_metrics_address_serves_nothing_else),
    };
    return cmocka_run_group_tests(tests, daemon_setup, daemon_teardown);
}
