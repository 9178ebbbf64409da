// The store in S3 when S3 misbehaves.
#include "base/clock.h"
#include "store/s3/recent.h"
#include "tests/support/check.h"
#include "tests/support/folders.h"
#include "tests/support/mock_s3.h"
#include "tests/support/store_suite.h"
#include "tests/support/stores.h"

#define RECORD_PUTS "PUT /bucket/records/"

enum { HOUR = 3600, ALWAYS = 1000, PATIENCE = 200 };

static MockS3 *s3;
static Store *store;

static int start_mock(G_GNUC_UNUSED void **state) {
    s3 = mock_s3_start();
    return 0;
}

static int start_mock_with_sky(void **state) {
    start_mock(state);
    store = open_store(MOCK_S3_BUCKET);
    set_record(store, "lake", "old");
    return 0;
}

static int stop_mock(G_GNUC_UNUSED void **state) {
    g_clear_pointer(&store, store_close);
    mock_s3_free(s3);
    return 0;
}

static void inject(int count, const char *requests, S3Faults faults) {
    faults.count = count;
    faults.requests = requests;
    mock_s3_set_faults(s3, faults);
}

static void pause_briefly(void) {
    g_usleep(G_USEC_PER_SEC / 20);
}

static bool can_read(Error *error) {
    StoredRecord record;
    bool read = store_read_record(store, "lake", READ_LATEST, &record, error);
    buffer_free(&record.text);
    return read;
}

static void check_unavailable(const char *words) {
    Error error;
    check_refused(can_read(&error), error, ERROR_STORAGE_UNAVAILABLE, words);
    assert_null(strstr(error.detail, MOCK_S3_SECRET));
}

static void servers_that_ignore_conditions_are_refused(G_GNUC_UNUSED void **state) {
    mock_s3_set_faults(s3, (S3Faults){.ignores_if_none_match = true});
    check_store_refused(MOCK_S3_BUCKET, "does not honour conditional writes (If-None-Match)");
    mock_s3_set_faults(s3, (S3Faults){.ignores_if_match = true});
    check_store_refused(MOCK_S3_BUCKET, "does not honour conditional writes (If-Match)");
    mock_s3_check_keys(s3, "format");
}

static void the_format_is_checked(G_GNUC_UNUSED void **state) {
    mock_s3_put(s3, "files/holiday.1/0", "someone's", 0);
    check_store_refused(MOCK_S3_BUCKET, "is in use but has no file \"format\"");
    mock_s3_put(s3, "format", "2\n", 0);
    check_store_refused(MOCK_S3_BUCKET, "has format 2");
    mock_s3_check_keys(s3, "files/holiday.1/0 format");
}

static void tombstones_stay_only_where_they_must(G_GNUC_UNUSED void **state) {
    const S3Faults servers[] = {
        {.ignores_if_match_on_delete = true}, {.ignores_if_match_on_missing = true}, {0}};
    for (size_t i = 0; i < G_N_ELEMENTS(servers); i++) {
        mock_s3_set_faults(s3, servers[i]);
        store = open_store(MOCK_S3_BUCKET);
        mock_s3_put(s3, "records/crashed", "", 0);
        sweep_store(store, HOUR);
        set_record(store, "lake", "old");
        set_record(store, "lake", "");
        mock_s3_check_keys(s3, i < 2 ? "format records/crashed records/lake" : "format");
        g_clear_pointer(&store, store_close);
    }
}

static void secret_files_are_read_for_each_request(G_GNUC_UNUSED void **state) {
    char *folder = folder_make();
    g_autofree char *path = g_build_filename(folder, "token", NULL);
    folder_write(folder, "token", "first\n");
    g_setenv("AWS_SESSION_TOKEN_FILE", path, true);
    g_setenv("AWS_REGION", "eu-west-3", true);
    store = open_store(MOCK_S3_BUCKET);
    folder_write(folder, "token", "rotated\r\n");
    check_record(store, "lake", "");
    check(g_pattern_match_simple("AWS4-HMAC-SHA256 Credential=KEYID/*/eu-west-3/s3/aws4_request,*"
                                 "x-amz-security-token,* rotated",
                                 s3->credentials),
          "%s", s3->credentials);
    folder_remove(folder);
}

static void passing_faults_are_retried(G_GNUC_UNUSED void **state) {
    const S3Faults faults[] = {
        {.status = 503, .code = "SlowDown"},
        {.status = 409, .code = "ConditionalRequestConflict"},
        {.status = 400, .code = "RequestTimeout"},
        {.status = 502},
        {.status = 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *text = g_strdup_printf("%zu", i);
        inject(2, RECORD_PUTS, faults[i]);
        set_record(store, "lake", text);
        inject(1, "PUT", faults[i]);
        put_batch(store, "lake", text, "pixels");
        inject(1, "GET", faults[i]);
        check_batch(store, "lake", text, "pixels");
        check_record(store, "lake", text);
    }
}

static void a_write_whose_reply_is_lost_is_done(G_GNUC_UNUSED void **state) {
    const char *texts[] = {"replaced", "", "created"};
    for (int status = 0; status <= 500; status += 500)
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
            inject(1, RECORD_PUTS, (S3Faults){.act_first = true, .status = status});
            set_record(store, "lake", texts[i]);
            check_record(store, "lake", texts[i]);
        }
}

static void a_lost_write_that_is_then_replaced_is_no_conflict(G_GNUC_UNUSED void **state) {
    Error error;
    inject(1, RECORD_PUTS, (S3Faults){.act_first = true, .overwrite = "another's"});
    assert_int_equal(try_set_record(store, "lake", "new", &error), SWAP_UNKNOWN);
    assert_int_equal(error.code, ERROR_STORAGE_UNAVAILABLE);
    check_record(store, "lake", "another's");
}

static void a_refused_write_says_why_and_changes_nothing(G_GNUC_UNUSED void **state) {
    Error error;
    inject(1, RECORD_PUTS, (S3Faults){.status = 403, .code = "AccessDenied"});
    assert_int_equal(try_set_record(store, "lake", "new", &error), SWAP_REFUSED);
    check_contains(error.detail, "403 AccessDenied");
    inject(1, "PUT /bucket/files/lake.0a/1", (S3Faults){.status = 507});
    check_refused(try_put_batch(store, "lake", "0a", "new", &error), error, ERROR_STORAGE_FULL,
                  "507");
    check_record(store, "lake", "old");
    mock_s3_check_keys(s3, "format records/lake");
}

static void other_answers_do_not_pass_for_missing_skies(G_GNUC_UNUSED void **state) {
    inject(1, "GET", (S3Faults){.status = 404, .code = "NoSuchBucket"});
    check_unavailable("create the bucket");
    inject(1, "GET", (S3Faults){.status = 404});
    check_unavailable("404");
    inject(1, "GET", (S3Faults){.status = 200});
    check_unavailable("no ETag");
    inject(ALWAYS, "GET", (S3Faults){.status = 500, .code = "InternalError"});
    check_unavailable("InternalError");
    inject(1, "GET", (S3Faults){.status = 200});
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    Error error;
    check_refused(store_list(store, "", 10, ids, &error), error, ERROR_STORAGE_UNAVAILABLE,
                  "not S3's");
}

static void a_server_that_goes_down_is_used_again_when_it_is_back(G_GNUC_UNUSED void **state) {
    mock_s3_stop(s3);
    check_unavailable("connect");
    check_store_refused(MOCK_S3_BUCKET, "connect");
    assert_int_equal(store_swap_record(store, "lake", "\"tag\"", bytes_of_text("new"), &(Error){0}),
                     SWAP_REFUSED);
    mock_s3_listen(s3);
    check_record(store, "lake", "old");
}

static void a_silent_server_is_not_waited_for_again_and_again(G_GNUC_UNUSED void **state) {
    inject(ALWAYS, "", (S3Faults){.stall = true});
    check_unavailable("no answer in time");
    check_unavailable("is not answering");
    mock_s3_set_faults(s3, (S3Faults){0});
    for (int i = 0; i < PATIENCE && !can_read(&(Error){0}); i++)
        pause_briefly();
    check_record(store, "lake", "old");
}

static void *sweep(G_GNUC_UNUSED void *unused) {
    sweep_store(store, HOUR);
    return NULL;
}

static void an_interrupt_abandons_the_request_of_a_sweep(G_GNUC_UNUSED void **state) {
    inject(ALWAYS, "", (S3Faults){.stall = true});
    int before = s3->requests;
    pthread_t sweeper;
    pthread_create(&sweeper, NULL, sweep, NULL);
    for (int i = 0; i < PATIENCE && s3->requests == before; i++)
        pause_briefly();
    store_interrupt(store);
    pthread_join(sweeper, NULL);
    assert_int_equal(s3->requests, before + 1);
}

static void a_batch_is_as_young_as_its_youngest_file(G_GNUC_UNUSED void **state) {
    mock_s3_put(s3, "files/crashed.0a/0", "old", 2 * HOUR);
    mock_s3_put(s3, "files/slow.0b/0", "old", 2 * HOUR);
    mock_s3_put(s3, "files/slow.0b/1", "young", 0);
    mock_s3_put(s3, "files/slow.0b/2", "old", 2 * HOUR);
    sweep_store(store, HOUR);
    mock_s3_check_keys(s3, "files/slow.0b/0 files/slow.0b/1 files/slow.0b/2 format records/lake");
}

static void recent_reads_are_spared_yet_see_other_replicas(G_GNUC_UNUSED void **state) {
    int before = s3->requests;
    for (int i = 0; i < 1000; i++) {
        g_free(record_text(store, "lake", READ_RECENT));
        g_free(record_text(store, "built-in", READ_RECENT));
    }
    assert_in_range(s3->requests - before, 2, 50);
    mock_s3_put(s3, "records/lake", "another's", 0);
    g_usleep(G_USEC_PER_SEC);
    check_record(store, "lake", "another's");
    assert_int_equal(s3->connections, 1);
}

static void a_read_that_a_write_overtook_is_not_kept(G_GNUC_UNUSED void **state) {
    RecentRecords *recent = recent_new();
    StoredRecord record = {0};
    double asked_at = clock_now();
    recent_forget(recent, "lake");
    recent_add(recent, "lake", &record, asked_at);
    assert_false(recent_find(recent, "lake", &record));
    recent_free(recent);
}

static int run_suite_on(const char *name, S3Faults faults) {
    start_mock(NULL);
    mock_s3_set_faults(s3, faults);
    int failed = run_store_suite(name, MOCK_S3_BUCKET);
    stop_mock(NULL);
    return failed;
}

int main(void) {
#define BUCKET_TEST(test) cmocka_unit_test_setup_teardown(test, start_mock, stop_mock)
#define SKY_TEST(test) cmocka_unit_test_setup_teardown(test, start_mock_with_sky, stop_mock)
    const struct CMUnitTest tests[] = {
        BUCKET_TEST(servers_that_ignore_conditions_are_refused),
        BUCKET_TEST(the_format_is_checked),
        BUCKET_TEST(tombstones_stay_only_where_they_must),
        BUCKET_TEST(secret_files_are_read_for_each_request),
        SKY_TEST(passing_faults_are_retried),
        SKY_TEST(a_write_whose_reply_is_lost_is_done),
        SKY_TEST(a_lost_write_that_is_then_replaced_is_no_conflict),
        SKY_TEST(a_refused_write_says_why_and_changes_nothing),
        SKY_TEST(other_answers_do_not_pass_for_missing_skies),
        SKY_TEST(a_server_that_goes_down_is_used_again_when_it_is_back),
        SKY_TEST(a_silent_server_is_not_waited_for_again_and_again),
        SKY_TEST(an_interrupt_abandons_the_request_of_a_sweep),
        SKY_TEST(a_batch_is_as_young_as_its_youngest_file),
        SKY_TEST(recent_reads_are_spared_yet_see_other_replicas),
        cmocka_unit_test(a_read_that_a_write_overtook_is_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_suite_on("sound", (S3Faults){0}) +
           run_suite_on("lax", (S3Faults){.ignores_if_match_on_delete = true,
                                          .ignores_if_match_on_missing = true});
}
