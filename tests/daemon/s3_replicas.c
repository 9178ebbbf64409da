// Two daemons on a real S3 server, behind nginx with the configuration that we ship.
#include <signal.h>
#include <unistd.h>

#include "store/store.h"
#include "tests/support/folders.h"
#include "tests/support/marked.h"
#include "tests/support/sockets.h"
#include "tests/support/stores.h"
#include "tests/support/traffic.h"

#define TOKEN "shared-secret"

enum { SIZE = 16, SKIES = 12, RACED_SKY = SKIES };

static char *bucket;
static Daemon *replicas[2];
static Daemon front = {.token = TOKEN}; // nginx

static void replace(GString *text, const char *old, char *new) {
    check(g_string_replace(text, old, new, 0) > 0, "config/nginx.conf has no \"%s\"", old);
    g_free(new);
}

// Only its addresses and paths are changed.
static void write_front_configuration(void) {
    g_autofree char *shipped = NULL;
    check(g_file_get_contents("config/nginx.conf", &shipped, NULL, NULL), "no config/nginx.conf");
    g_autoptr(GString) text = g_string_new(shipped);
    replace(text, " /tmp/", g_strdup_printf(" %s/", front.directory));
    replace(text, "/dev/stdout", g_strdup_printf("%s/log", front.directory));
    replace(text, "listen 8080", g_strdup_printf("listen 127.0.0.1:%d", front.port));
    replace(text, "skyboxd-1:8080", g_strdup_printf("127.0.0.1:%d", replicas[0]->port));
    replace(text, "skyboxd-2:8080", g_strdup_printf("127.0.0.1:%d", replicas[1]->port));
    folder_write(front.directory, "nginx.conf", text->str);
}

static int start_all(G_GNUC_UNUSED void **state) {
    for (int i = 0; i < 2; i++) {
        replicas[i] = daemon_start("--store", bucket, "--token", TOKEN, NULL);
        replicas[i]->token = TOKEN;
    }
    front.directory = folder_make();
    front.port = port_find_free();
    write_front_configuration();
    char *command[] = {getenv("TEST_NGINX"),
                       "-p",
                       front.directory,
                       "-c",
                       "nginx.conf",
                       "-e",
                       "stderr",
                       "-g",
                       "daemon off; master_process off;",
                       NULL};
    check(g_spawn_async(NULL, command, NULL, G_SPAWN_DO_NOT_REAP_CHILD, end_with_parent, NULL,
                        &front.pid, NULL),
          "nginx did not start");
    wait_until(port_is_open(front.port));
    return 0;
}

static int stop_all(G_GNUC_UNUSED void **state) {
    daemon_signal(&front, SIGKILL);
    folder_remove(front.directory);
    daemon_stop(replicas[0]);
    daemon_stop(replicas[1]);
    return 0;
}

static void wait_the_promised_time(void) {
    g_usleep(2 * G_USEC_PER_SEC);
}

static void a_change_on_one_shows_on_the_other_within_two_seconds(G_GNUC_UNUSED void **state) {
    for (int number = 0; number < 2; number++) {
        marked_upload(replicas[0], number, 1, SIZE);
        check_edition(replicas[1], number, 1);
        check_same_picture(marked_get(replicas[0], number), marked_get(replicas[1], number));
    }
    marked_upload(replicas[0], 0, 2, SIZE);
    check_status(marked_delete(replicas[0], 1), 204);
    wait_the_promised_time();
    check_edition(replicas[1], 0, 2);
    check_originals(&front, 0, 2, SIZE);
    check_status(marked_get(replicas[1], 1), 404);
}

static void a_link_from_one_opens_the_other_and_stays_out_of_the_log(G_GNUC_UNUSED void **state) {
    marked_upload(&front, 0, 3, SIZE);
    g_auto(Response) link =
        http_request(replicas[0], "POST", "/skyboxes/sky-0/links", NULL, bytes_of_text("{}"));
    const char *url = json_get_text(link.json, "render_url");
    check_status(http_get(&(Daemon){.port = replicas[1]->port}, "%s", url), 200);
    check_status(http_get(&(Daemon){.port = front.port}, "%s", url), 200);
    check_status(marked_get(&(Daemon){.port = front.port}, 0), 401);
    g_autofree char *log = daemon_log(&front);
    check_contains(log, "GET /render 200");
    assert_null(strstr(log, json_get_text(link.json, "key")));
}

static void a_refused_upload_gets_its_answer_while_it_is_still_sent(G_GNUC_UNUSED void **state) {
    g_autofree char *piece = g_strnfill(4 * MIB, 'x');
    for (int round = 0; round < 20; round++) {
        AUTO_CLOSE int seller = socket_open(
            front.port, "PUT /skyboxes/large HTTP/1.0\r\nContent-Length: 300000000\r\n\r\n");
        socket_send(seller, piece);
        g_autoptr(GString) reply = socket_read_all(seller);
        check_contains(reply->str, "401 Unauthorized");
    }
}

// libmicrohttpd has no room for so many parameters, and closes the connection without a word.
static void a_bad_request_takes_no_replica_out_of_service(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) query = g_string_new(NULL);
    for (int i = 0; i < 3900; i++)
        g_string_append(query, "a&");
    g_auto(Response) refusal = http_get(&front, "/render?%s", query->str);
    assert_true(refusal.status >= 400);
    check_status(http_get(&front, "/healthz"), 200);
}

static void restart_on_its_port(Daemon *replica) {
    g_free(replica->arguments[2]);
    replica->arguments[2] = g_strdup_printf("127.0.0.1:%d", replica->port);
    daemon_restart(replica);
}

static void a_slow_visitors_large_picture_outlives_its_replica(G_GNUC_UNUSED void **state) {
    // 16 MiB, which is more than nginx and the sockets hold in memory.
    AUTO_CLOSE int visitor =
        socket_open(front.port, "GET /render?id=default&format=hdr&width=2048 HTTP/1.0\r\n"
                                "Authorization: Bearer " TOKEN "\r\n\r\n");
    wait_until(daemon_times_logged(replicas[0], "format=hdr") +
               daemon_times_logged(replicas[1], "format=hdr"));
    Daemon *drawer = replicas[daemon_times_logged(replicas[1], "format=hdr")];
    daemon_signal(drawer, SIGKILL);
    g_autoptr(GString) reply = socket_read_all(visitor);
    size_t promised = strtoul(strstr(reply->str, "Content-Length:") + 15, NULL, 10);
    assert_int_equal(reply->str + reply->len - strstr(reply->str, "\r\n\r\n") - 4, promised);
    restart_on_its_port(drawer);
}

static bool change_material(void *replica, GRand *random) {
    g_autofree char *target = g_strdup_printf("/skyboxes/sky-%d/material", RACED_SKY);
    g_autofree char *material = g_strdup_printf("{\"rotation\": %f}", g_rand_double(random));
    check_status(http_request(replica, "PUT", target, NULL, bytes_of_text(material)), 200);
    g_usleep(10 * 1000);
    return true;
}

// A swap that was not conditional would bring back a replaced sky, whose files are gone.
static void a_material_change_never_undoes_a_replacement(G_GNUC_UNUSED void **state) {
    marked_upload(replicas[0], RACED_SKY, 0, SIZE);
    Crowd *rivals = crowd_start(2, change_material, replicas[1]);
    for (int edition = 1; edition <= 10; edition++) {
        marked_upload(replicas[0], RACED_SKY, edition, SIZE);
        crowd_wait(rivals, 2);
        check_originals(replicas[1], RACED_SKY, edition, SIZE);
    }
    crowd_stop(rivals);
}

static bool count_batch(void *count, const char *id, G_GNUC_UNUSED const char *batch) {
    *(int *)count += strcmp(id, "sky-0") == 0;
    return true;
}

static void racing_uploads_leave_one_whole_sky_and_no_litter(G_GNUC_UNUSED void **state) {
    Traffic traffic[2] = {{replicas[0], 1, SIZE, 0}, {replicas[1], 1, SIZE, 0}};
    traffic_prepare(&traffic[0]);
    Crowd *first = crowd_start(3, traffic_replacement, &traffic[0]);
    Crowd *second = crowd_start(3, traffic_replacement, &traffic[1]);
    crowd_wait(first, 10);
    crowd_wait(second, 10);
    crowd_stop(first);
    crowd_stop(second);
    wait_the_promised_time();
    int edition = marked_edition(marked_get(replicas[0], 0), 0);
    check_edition(replicas[1], 0, edition);
    check_originals(&front, 0, edition, SIZE);

    Store *store = open_store(bucket);
    int batches = 0;
    store_sweep(store, 0, count_batch, &batches);
    store_close(store);
    assert_int_equal(batches, 1);
}

static bool view_without_fail(G_GNUC_UNUSED void *context, GRand *random) {
    int number = g_rand_int_range(random, 0, SKIES);
    return marked_edition(marked_get(&front, number), number) >= 0;
}

static void killing_a_replica_under_load_fails_no_picture(G_GNUC_UNUSED void **state) {
    traffic_prepare(&(Traffic){&front, SKIES, SIZE, 0});
    // nginx shares the skies out by the ports, so either replica may have most of them.
    const char *drawn = "skyboxd_request_seconds_count{method=\"GET\",route=\"/render\"}";
    double before = daemon_metric(replicas[0], drawn);
    Crowd *viewers = crowd_start(8, view_without_fail, NULL);
    crowd_wait(viewers, 200);
    daemon_signal(replicas[daemon_metric(replicas[0], drawn) - before > 100 ? 0 : 1], SIGKILL);
    crowd_wait(viewers, 400);
    crowd_stop(viewers);
    g_autofree char *log = daemon_log(&front);
    check(strstr(log, " 502, 200\n"), "nginx never had to try the other replica");
}

int main(void) {
    check(g_getenv("TEST_S3_BUCKET") && g_getenv("TEST_NGINX"), "run this with `make check-s3`");
    bucket = g_strconcat(g_getenv("TEST_S3_BUCKET"), "/replicas", NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_on_one_shows_on_the_other_within_two_seconds),
        cmocka_unit_test(a_link_from_one_opens_the_other_and_stays_out_of_the_log),
        cmocka_unit_test(a_refused_upload_gets_its_answer_while_it_is_still_sent),
        cmocka_unit_test(a_bad_request_takes_no_replica_out_of_service),
        cmocka_unit_test(a_material_change_never_undoes_a_replacement),
        cmocka_unit_test(racing_uploads_leave_one_whole_sky_and_no_litter),
        cmocka_unit_test(a_slow_visitors_large_picture_outlives_its_replica),
        cmocka_unit_test(killing_a_replica_under_load_fails_no_picture),
    };
    return cmocka_run_group_tests(tests, start_all, stop_all);
}
