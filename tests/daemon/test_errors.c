// Bad input gets its error, naming the face or field, and changes nothing.
#include "tests/support/check.h"
#include "tests/support/daemon.h"

static int start_with_small_limits(void **state) {
    *state = daemon_start("--max-upload-mb=1", "--max-face=64", NULL);
    upload_sky(*state, "kept", smooth_sky, 8, NULL);
    return 0;
}

// Sends the parts to replace a sky, which must stay as it was.
static void check_upload(const Daemon *daemon, const Part *parts, int count, int status,
                         const char *code, const char *field, const char *words) {
    g_auto(Response) before = http_get(daemon, "/skyboxes");
    check_problem(http_post_parts(daemon, "/skyboxes/kept", parts, count), status, code, field,
                  words);
    g_auto(Response) after = http_get(daemon, "/skyboxes");
    assert_string_equal(before.body.data, after.body.data);
}

static void check_left_face(const Daemon *daemon, Bytes left, int status, const char *code,
                            const char *words) {
    g_auto(SkyForm) form = sky_form(smooth_sky, 32);
    form.parts[1].bytes = left;
    check_upload(daemon, form.parts, 6, status, code, "left", words);
}

static void check_left_size(const Daemon *daemon, int width, int height, int status,
                            const char *code, const char *words) {
    g_auto(Picture) picture = picture_new(width, height);
    Buffer file = picture_to_png(&picture);
    check_left_face(daemon, buffer_bytes(&file), status, code, words);
    buffer_free(&file);
}

static void faces_must_be_six_and_alike(void **state) {
    g_auto(SkyForm) form = sky_form(smooth_sky, 32);
    check_upload(*state, form.parts, 5, 422, "missing_face", "back", "back");
    form.parts[6] = (Part){"top", "other.png", form.parts[2].bytes};
    check_upload(*state, form.parts, 7, 422, "duplicate_face", "up", "up");
    check_left_size(*state, 32, 31, 422, "face_not_square", "32x31");
    check_left_size(*state, 16, 16, 422, "face_size_mismatch",
                    "left is 16x16, but the other five faces are 32x32");
    check_left_size(*state, 65, 65, 413, "too_large", "64");
}

static void faces_must_be_whole_pictures(void **state) {
    check_left_face(*state, bytes_of_text("left.jpg"), 415, "unsupported_format", "left");
    g_auto(Picture) picture = picture_of_face(smooth_sky, 1, 32);
    Buffer files[] = {picture_to_png(&picture), picture_to_jpeg(&picture, 95)};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        check_left_face(*state, (Bytes){files[i].data, files[i].size - 40}, 422, "bad_image",
                        "left");
        buffer_free(&files[i]);
    }
}

static void one_picture_must_have_a_known_shape(void **state) {
    g_auto(Picture) picture = picture_new(50, 30);
    Buffer file = picture_to_png(&picture);
    Part part = {"file", "photo.png", buffer_bytes(&file)};
    check_upload(*state, &part, 1, 422, "unknown_layout", NULL, "50x30");
    buffer_free(&file);
}

static void materials_must_be_understood(void **state) {
    g_auto(SkyForm) form = sky_form(smooth_sky, 8);
    form.parts[6] = (Part){"material", "sky.json", bytes_of_text("{\"tnit\": 1}")};
    check_upload(*state, form.parts, 7, 400, "bad_material", "tnit", "tint");
    form.parts[6].bytes = bytes_of_text("{\"effect\": \"sepia\"}");
    check_upload(*state, form.parts, 7, 400, "bad_material", "effect", "sepia");
    g_autofree char *spaces = g_strnfill(64 * 1024 + 1, ' ');
    form.parts[6] = (Part){"material", NULL, bytes_of_text(spaces)};
    check_upload(*state, form.parts, 7, 413, "too_large", "material", "64 KiB");
}

static void settings_in_the_wrong_place_are_not_ignored(void **state) {
    const char *const fields[][4] = {
        {"/skyboxes/kept", "exposure", "bad_material", "\"material\""},
        {"/skyboxes/kept", "_Exposure", "bad_material", "\"material\""},
        {"/skyboxes/kept", "material[exposure]", "bad_material", "\"material\""},
        {"/skyboxes/kept", "Repair", "bad_parameter", "query"},
        {"/skyboxes", "id", "bad_parameter", "/skyboxes/ID"},
        {"/render", "yaw", "bad_parameter", "query"},
        {"/packs?prefix=a", "prefix", "bad_parameter", "query"},
    };
    g_auto(SkyForm) form = sky_form(smooth_sky, 8);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        form.parts[6] = (Part){fields[i][1], NULL, bytes_of_text("2")};
        check_problem(http_post_parts(*state, fields[i][0], form.parts, 7), 400, fields[i][2],
                      fields[i][1], fields[i][3]);
    }
    check_problem(http_request(*state, "POST", "/skyboxes/kept/links?max_size=9", NULL, (Bytes){0}),
                  400, "bad_parameter", "max_size", "no parameters");
    check_status(http_get(*state, "/healthz?from=balancer"), 200);
    const char *const as_form[] = {"Content-Type: multipart/form-data; boundary=B", NULL};
    check_problem(
        http_request(*state, "PUT", "/skyboxes/kept/material", as_form, bytes_of_text("--B--")),
        400, "bad_material", "material", "not as a form");
}

static void bodies_must_be_whole_and_within_the_limit(void **state) {
    const char *const form[] = {"Content-Type: multipart/form-data; boundary=B", NULL};
    check_problem(http_request(*state, "POST", "/skyboxes", form, bytes_of_text("--B\r\n\r\nab")),
                  400, "bad_request", NULL, "cut short");
    check_problem(http_request(*state, "POST", "/skyboxes", NULL, bytes_of_text("")), 400,
                  "bad_request", NULL, "empty");
    g_autofree char *large = g_strnfill(3 * MIB, 'x');
    const char *const *const styles[] = {(const char *[]){"Expect: 100-continue", NULL},
                                         (const char *[]){"Expect:", NULL},
                                         (const char *[]){"Transfer-Encoding: chunked", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++)
        check_problem(http_request(*state, "POST", "/skyboxes", styles[i], bytes_of_text(large)),
                      413, "too_large", NULL, "1 MiB");
}

static void paths_must_be_routes(void **state) {
    check_problem(http_get(*state, "/nowhere"), 404, "not_found", NULL, "/nowhere");
    check_problem(http_get(*state, "/skyboxes/absent"), 404, "not_found", "id", "absent");
    check_problem(http_get(*state, "/skyboxes/kept/files/..%%2Fup.png"), 404, "not_found", "name",
                  "../up.png");
    const char *const ids[] = {"..", ".hidden", "a%2Fb", "kept%00", "a%20b", "a%zz"};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        check_problem(http_get(*state, "/skyboxes/%s", ids[i]), 400, "bad_parameter", "id", "");
    Response response = http_request(*state, "DELETE", "/render", NULL, (Bytes){0});
    check_header(&response, "Allow", "GET, HEAD, POST");
    check_problem(response, 405, "method_not_allowed", NULL, "DELETE");
}

#define IDENTITY "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"

static void parameters_are_refused_by_name(void **state) {
    const char *const cases[][3] = {
        {"id=", "id", "1 to 128"},
        {"yew=3", "yew", "nearest is \"yaw\""},
        {"Yaw=3", "Yaw", "nearest is \"yaw\""},
        {"yaw=1&yaw=1", "yaw", "twice"},
        {"yaw=nan", "yaw", "a number"},
        {"yaw=0x10", "yaw", "a number"},
        {"yaw=30deg", "yaw", "30deg"},
        {"yaw=1%000", "yaw", "NUL"},
        {"fov=180", "fov", "below 180"},
        {"hfov=0", "hfov", "above 0"},
        {"fov=50&hfov=50", "hfov", "contradict"},
        {"width=0", "width", "whole number"},
        {"width=1.5", "width", "whole number"},
        {"height=8193&width=1", "height", "8192"},
        {"view=" IDENTITY "&yaw=1", "yaw", "contradict"},
        {"proj=" IDENTITY "&projection=ball", "proj", "contradict"},
        {"view=1,2,3", "view", "16 numbers"},
        {"look=best&pitch=3", "pitch", "contradict"},
        {"engine=unreal", "engine", "direct3d"},
        {"exposure=-1", "exposure", "from 0"},
        {"background=red", "background", "rrggbb"},
        {"sky=maybe", "sky", "true or false"},
        {"quality=101", "quality", "100"},
        {"samples=2", "samples", "1, 4, 16"},
        {"preset=huge", "preset", "/presets"},
        {"frames=4&format=png", "format", "WebP"},
        {"effect=sepia", "effect", "sepia"},
        {"property._Fog=x", "property._Fog", "1 to 4 numbers"},
        {"effect=fog&property.height=1&property.Height=2", "property.Height", "twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_problem(http_get(*state, "/render?%s", cases[i][0]), 400, "bad_parameter",
                      cases[i][1], cases[i][2]);
}

static void too_many_samples_are_refused_before_drawing(void **state) {
    double misses = daemon_metric(*state, "skyboxd_cache_misses_total");
    check_problem(http_get(*state, "/render?id=kept&width=8192&samples=16"), 413, "too_large",
                  "samples", "268435456");
    check_problem(http_get(*state, "/render?id=kept&width=1024&frames=257"), 413, "too_large",
                  "frames", "268435456");
    assert_true(daemon_metric(*state, "skyboxd_cache_misses_total") == misses);
}

static void users_text_stays_text_in_the_log_and_replies(void **state) {
    check_problem(http_get(*state, "/render?format=%%0Aforged%%1B%%FF"), 400, "bad_parameter",
                  "format", "\nforged\x1B\uFFFD");
    check_status(http_get(*state, "/healthz"), 200);
    g_autofree char *log = daemon_log(*state);
    assert_null(strstr(log, "\nforged"));
    assert_null(strchr(log, '\x1B'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_must_be_six_and_alike),
        cmocka_unit_test(faces_must_be_whole_pictures),
        cmocka_unit_test(one_picture_must_have_a_known_shape),
        cmocka_unit_test(materials_must_be_understood),
        cmocka_unit_test(settings_in_the_wrong_place_are_not_ignored),
        cmocka_unit_test(bodies_must_be_whole_and_within_the_limit),
        cmocka_unit_test(paths_must_be_routes),
        cmocka_unit_test(parameters_are_refused_by_name),
        cmocka_unit_test(too_many_samples_are_refused_before_drawing),
        cmocka_unit_test(users_text_stays_text_in_the_log_and_replies),
    };
    return cmocka_run_group_tests(tests, start_with_small_limits, daemon_teardown);
}
