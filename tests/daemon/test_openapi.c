// The OpenAPI document and the running routes agree.
#include "api/routes.h"
#include "tests/support/check.h"
#include "tests/support/daemon.h"

static const char *const methods[] = {"get", "post", "put", "delete", "patch"};

static Response call(const Daemon *daemon, const char *method, const char *path,
                     const char *query) {
    g_autofree char *upper = g_ascii_strup(method, -1);
    g_autoptr(GString) target = g_string_new(path);
    g_string_replace(target, "{id}", "white", 0);
    g_string_replace(target, "{name}", "absent", 0);
    g_string_append_printf(target, "?%s", query);
    return http_request(daemon, upper, target->str, NULL, (Bytes){0});
}

static void a_method_is_documented_if_and_only_if_it_is_served(void **state) {
    g_auto(Response) document = http_get(*state, "/openapi.json");
    int documented = 0, served = 0;
    for (const cJSON *path = json_get(document.json, "paths")->child; path; path = path->next) {
        for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
            g_auto(Response) response = call(*state, methods[i], path->string, "");
            bool listed = json_get(path, methods[i]);
            check(listed == (response.status != 405), "%s %s", methods[i], path->string);
            assert_null(strstr((char *)response.body.data, "there is no route"));
            documented += listed;
        }
    }
    while (routes[served].method)
        served++;
    assert_int_equal(documented, served);
}

static void each_parameter_takes_its_documented_default(void **state) {
    g_auto(Response) document = http_get(*state, "/openapi.json");
    const cJSON *operation = json_get(json_get(json_get(document.json, "paths"), "/render"), "get");
    const cJSON *parameters = json_get(operation, "parameters");
    assert_true(cJSON_GetArraySize(parameters) > 30);
    for (const cJSON *parameter = parameters->child; parameter; parameter = parameter->next) {
        const char *name = json_get_text(parameter, "name");
        const cJSON *usual = json_get(json_get(parameter, "schema"), "default");
        g_autofree char *value = usual ? field_text_of_json(usual) : g_strdup("");
        if (strcmp(name, "width") != 0 && strcmp(name, "duration") != 0)
            check_same_picture(http_get(*state, "/render?width=8&%s=%s", name, value),
                               http_get(*state, "/render?width=8"));
    }
}

static void a_record_has_the_documented_members(void **state) {
    g_auto(Response) document = http_get(*state, "/openapi.json");
    const cJSON *schemas = json_get(json_get(document.json, "components"), "schemas");
    const cJSON *required = json_get(json_get(schemas, "Record"), "required");
    g_auto(Response) record = post_sky(*state, "/skyboxes", smooth_sky, 8, NULL);
    assert_int_equal(cJSON_GetArraySize(record.json), cJSON_GetArraySize(required));
    for (const cJSON *name = required->child; name; name = name->next)
        assert_non_null(json_get(record.json, name->valuestring));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_method_is_documented_if_and_only_if_it_is_served),
        cmocka_unit_test(each_parameter_takes_its_documented_default),
        cmocka_unit_test(a_record_has_the_documented_members),
    };
    return cmocka_run_group_tests(tests, daemon_setup, daemon_teardown);
}
