// Flags, variables and the configuration file.
#include <unistd.h>

#include "server/options.h"
#include "server/secrets.h"
#include "tests/support/check.h"

#define LOAD(options, error, ...)                                                                  \
    options_load(2, (char *[]){"skyboxd", __VA_ARGS__, NULL}, options, &(Action){0}, error)

static int make_file(void **state) {
    close(g_file_open_tmp(NULL, (char **)state, NULL));
    return 0;
}

static int remove_file(void **state) {
    unlink(*state);
    g_free(*state);
    return 0;
}

static void flags_beat_variables_which_beat_the_file(void **state) {
    g_file_set_contents(*state,
                        "\xEF\xBB\xBF{\"workers\": 1, \"queue\": 1, \"cache_mb\": \"7\",\r\n"
                        "\"cors-origin\": [\"a\", \"b\"], \"presets\": {\"p\": {}}}",
                        -1, NULL);
    g_setenv("SKYBOXD_CONFIG", *state, true);
    g_setenv("SKYBOXD_WORKERS", "2", true);
    g_setenv("SKYBOXD_QUEUE", "2", true);
    Options options;
    Error error;
    check_ok(LOAD(&options, &error, "--software", "--workers", "3", "--max-age=0"), error);
    g_unsetenv("SKYBOXD_CONFIG");
    assert_int_equal(options.workers, 3);
    assert_int_equal(options.queue, 2);
    assert_int_equal(options.cache_mb, 7);
    assert_int_equal(options.max_age, 0);
    assert_true(options.software);
    assert_string_equal(options.cors_origin, "a,b");
    assert_non_null(json_get(options.presets, "p"));
    assert_string_equal(options.listen, "127.0.0.1:8080");
    options_free(&options);
}

static void mistakes_are_named(void **state) {
    Options options;
    Error error;
    check_refused(LOAD(&options, &error, "--cache=1"), error, ERROR_BAD_PARAMETER, "cache-mb");
    check_refused(LOAD(&options, &error, "--workers=two"), error, ERROR_BAD_PARAMETER, "whole");
    check_refused(LOAD(&options, &error, "--token"), error, ERROR_BAD_PARAMETER, "needs a value");
    check_refused(LOAD(&options, &error, "serve"), error, ERROR_BAD_PARAMETER, "serve");
    g_file_set_contents(*state, "{\n\"tokn\": \"x\"}", -1, NULL);
    check_refused(LOAD(&options, &error, "--config", *state), error, ERROR_BAD_PARAMETER, "token");
    g_file_set_contents(*state, "{\n\"token\" \"x\"}", -1, NULL);
    check_refused(LOAD(&options, &error, "--config", *state), error, ERROR_BAD_REQUEST, "line 2");
}

static void secrets_come_from_files(void **state) {
    Options options;
    Error error;
    g_file_set_contents(*state, "sesame\r\n", -1, NULL);
    check_ok(LOAD(&options, &error, "--token-file", *state), error);
    check_ok(secrets_settle(&options, true, &error), error);
    assert_string_equal(options.token, "sesame");
    assert_string_equal(options.link_secret, "sesame");

    g_file_set_contents(*state, "\n", -1, NULL);
    check_ok(LOAD(&options, &error, "--token-file", *state), error);
    check_refused(secrets_settle(&options, true, &error), error, ERROR_BAD_PARAMETER, "one line");
    g_file_set_contents(*state, "\xFF\xFEs\0e\0s\0", 8, NULL);
    check_ok(LOAD(&options, &error, "--link-secret-file", *state), error);
    check_refused(secrets_settle(&options, true, &error), error, ERROR_BAD_PARAMETER, "UTF-8");
    check_ok(LOAD(&options, &error, "--token-file=sesame"), error);
    check_refused(secrets_settle(&options, true, &error), error, ERROR_BAD_PARAMETER, "token-file");
    assert_null(strstr(error.detail, "sesame"));
    check_ok(LOAD(&options, &error, "--store=s3://bucket"), error);
    check_refused(secrets_settle(&options, true, &error), error, ERROR_BAD_PARAMETER, "--token");
}

static void the_manual_lists_every_option(void **state) {
    (void)state;
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents("docs/configuration.md", &manual, NULL, NULL));
    FOR_EACH_FIELD (field, option_fields) {
        g_autofree char *row =
            g_strdup_printf("| `%s` | %s", field->name, field->fallback ? field->fallback : "");
        check(strstr(manual, row), "docs/configuration.md lacks the row %s", row);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_beat_variables_which_beat_the_file),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(secrets_come_from_files),
        cmocka_unit_test(the_manual_lists_every_option),
    };
    return cmocka_run_group_tests(tests, make_file, remove_file);
}
