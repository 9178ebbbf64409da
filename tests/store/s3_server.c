// The store on a real S3 server, which scripts/with-s3 provides.
#include "tests/support/check.h"
#include "tests/support/store_suite.h"
#include "tests/support/stores.h"

static const char *bucket;

static void replicas_share_their_skies(G_GNUC_UNUSED void **state) {
    Store *first = open_store(bucket), *second = open_store(bucket);
    put_batch(first, "lake", "0a", "pixels");
    set_record(first, "lake", "0a");
    check_record(second, "lake", "0a");
    check_batch(second, "lake", "0a", "pixels");
    set_record(second, "lake", "");
    check_record(first, "lake", "");
    store_close(first);
    store_close(second);
}

static void a_wrong_secret_is_named(G_GNUC_UNUSED void **state) {
    g_autofree char *secret = g_strdup(g_getenv("AWS_SECRET_ACCESS_KEY"));
    g_setenv("AWS_SECRET_ACCESS_KEY", "wrong", true);
    check_store_refused(bucket, "check AWS_SECRET_ACCESS_KEY");
    g_setenv("AWS_SECRET_ACCESS_KEY", secret, true);
}

int main(void) {
    bucket = g_getenv("TEST_S3_BUCKET");
    check(bucket, "run this with `make check-s3`");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_share_their_skies),
        cmocka_unit_test(a_wrong_secret_is_named),
    };
    return run_store_suite("real", bucket) + cmocka_run_group_tests(tests, NULL, NULL);
}
