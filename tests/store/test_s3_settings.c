// Reading the settings alone: nothing here makes a request.
#include "store/s3/settings.h"
#include "tests/support/check.h"
#include "tests/support/folders.h"
#include "tests/support/mock_s3.h"

#define KEYS "AWS_ACCESS_KEY_ID=id", "AWS_SECRET_ACCESS_KEY=hunter2"

static void addresses_become_urls(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *location, *url, *prefix, *variables[2];
    } cases[] = {
        {"s3://shop", "https://shop.s3.us-east-1.amazonaws.com", "", {"AWS_ENDPOINT_URL= "}},
        {"s3://shop/",
         "https://shop.s3.eu-west-1.amazonaws.com",
         "",
         {"AWS_REGION=eu-west-1", "AWS_DEFAULT_REGION=us-west-2"}},
        {"s3://my.shop/a",
         "https://s3.cn-north-1.amazonaws.com.cn/my.shop",
         "a/",
         {"AWS_DEFAULT_REGION=cn-north-1"}},
        {"s3://shop//a//b/",
         "http://127.0.0.1:9000/shop",
         "a/b/",
         {"AWS_ENDPOINT_URL=http://127.0.0.1:9000/\r"}},
        {"s3://shop/a",
         "https://s3.example/shop",
         "a/",
         {"AWS_ENDPOINT_URL=https://all.example", "AWS_ENDPOINT_URL_S3=https://s3.example"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        set_aws_variables(KEYS, cases[i].variables[0], cases[i].variables[1], NULL);
        S3Settings settings;
        Error error;
        check_ok(s3_settings_read(cases[i].location, &settings, &error), error);
        assert_string_equal(settings.bucket_url, cases[i].url);
        assert_string_equal(settings.prefix, cases[i].prefix);
        s3_settings_free(&settings);
    }
}

static void mistakes_are_named_without_their_values(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *location, *variable, *words;
    } cases[] = {
        {"s3://", NULL, "s3://BUCKET"},
        {"s3://id:hunter2@shop", NULL, "s3://BUCKET"},
        {"s3://shop/a/../b", NULL, "prefix"},
        {"s3://shop", "AWS_ACCESS_KEY_ID=", "needs AWS_ACCESS_KEY_ID"},
        {"s3://shop", "AWS_SECRET_ACCESS_KEY_FILE=hunter2", "not both"},
        {"s3://shop", "AWS_SESSION_TOKEN_FILE=hunter2", "must name a file"},
        {"s3://shop", "AWS_SESSION_TOKEN=hunter2\r\nHeader: more", "one line"},
        {"s3://shop", "AWS_REGION=EU (Ireland)", "AWS_REGION"},
        {"s3://shop", "AWS_ENDPOINT_URL=localhost:9000", "https://host"},
        {"s3://shop", "AWS_ENDPOINT_URL=http://id:hunter2@localhost", "no user or password"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        set_aws_variables(KEYS, cases[i].variable, NULL);
        S3Settings settings;
        Error error;
        check_refused(s3_settings_read(cases[i].location, &settings, &error), error,
                      ERROR_STORAGE_UNAVAILABLE, cases[i].words);
        assert_null(strstr(error.detail, "hunter2"));
        s3_settings_free(&settings);
    }
}

static void a_secret_saved_by_notepad_is_read(G_GNUC_UNUSED void **state) {
    char *folder = folder_make();
    folder_write(folder, "key", "\xEF\xBB\xBFhunter2\r\n");
    g_autofree char *path = g_build_filename(folder, "key", NULL), *text = NULL;
    Error error;
    check_ok(secret_read(&(Secret){.variable = "KEY", .path = path}, &text, &error), error);
    assert_string_equal(text, "hunter2");
    folder_remove(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_become_urls),
        cmocka_unit_test(mistakes_are_named_without_their_values),
        cmocka_unit_test(a_secret_saved_by_notepad_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
