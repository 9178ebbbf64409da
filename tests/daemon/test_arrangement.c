// What the API says and does about a sky's arrangement.
#include <math.h>
#include <signal.h>

#include "tests/support/check.h"
#include "tests/support/daemon.h"
#include "tests/support/formats.h"
#include "tests/support/saved_skies.h"

enum { SIZE = 64 };

// Shows parts of up, down, front and both sides.
#define WIDE_VIEW "yaw=20&fov=150&width=96&height=96"

static Response post_faces(const Daemon *daemon, const char *target, const Faces *faces) {
    const char *names[] = {"right.png",  "left.png",  "top.png",
                           "bottom.png", "front.png", "back.png"};
    Buffer files[6];
    Part parts[6];
    for (int face = 0; face < 6; face++) {
        files[face] = picture_to_png(&faces->of[face]);
        parts[face] = (Part){"file", names[face], buffer_bytes(&files[face])};
    }
    Response response = http_post_parts(daemon, target, parts, 6);
    for (int face = 0; face < 6; face++)
        buffer_free(&files[face]);
    return response;
}

static Response post_image(const Daemon *daemon, const char *target, const Picture *picture) {
    AUTO_BUFFER Buffer file = picture_to_png(picture);
    return http_request(daemon, "POST", target, NULL, buffer_bytes(&file));
}

static void check_json(const cJSON *json, const char *expected) {
    g_autofree char *text = json_print(json);
    assert_string_equal(text, expected);
}

static double psnr_against_right_sky(const Daemon *daemon, const char *id) {
    g_auto(Picture) right = render(daemon, "id=right&" WIDE_VIEW);
    g_auto(Picture) picture = render(daemon, "id=%s&" WIDE_VIEW, id);
    return picture_psnr(&picture, &right);
}

static int start_with_right_sky(void **state) {
    daemon_setup(state);
    upload_sky(*state, "right", smooth_sky, SIZE, NULL);
    return 0;
}

static void all_sixteen_turns_of_the_caps_give_one_picture(void **state) {
    for (int turns = 0; turns < 16; turns++) {
        int up = turns % 4, down = turns / 4;
        g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
        picture_turn(&faces.of[2], -up, false);
        picture_turn(&faces.of[3], -down, false);
        g_auto(Response) record = post_faces(*state, "/skyboxes/turned", &faces);
        assert_true(isinf(psnr_against_right_sky(*state, "turned")));
        assert_int_equal(cJSON_GetArraySize(json_get(record.json, "corrections")),
                         (up != 0) + (down != 0));
        const cJSON *placed = json_get(record.json, "faces");
        assert_int_equal(json_get(json_get(placed, "up"), "turn")->valueint, 90 * up);
        assert_int_equal(json_get(json_get(placed, "down"), "turn")->valueint, 90 * down);
    }
}

static void a_correction_is_reported_and_kept(void **state) {
    Daemon *daemon = *state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    picture_turn(&faces.of[2], -1, false);
    g_auto(Response) record = post_faces(daemon, "/skyboxes/kept", &faces);
    check_json(json_get(record.json, "corrections"), "[\"turned top.png 90 degrees clockwise\"]");
    check_json(json_get(json_get(record.json, "faces"), "up"),
               "{\"file\":\"top.png\",\"turn\":90,\"flip\":false}");
    check_json(json_get(record.json, "broken_seams"), "[]");

    g_auto(Response) once = post_faces(daemon, "/render", &faces);
    g_autofree char *header = response_header(&once, "Skybox-Corrections");
    assert_non_null(header);
    check_contains(header, "turned top.png 90 degrees clockwise");

    daemon_signal(daemon, SIGTERM);
    daemon_restart(daemon);
    assert_true(isinf(psnr_against_right_sky(daemon, "kept")));
}

static void the_header_of_corrections_decodes_whatever_the_names(void **state) {
    g_auto(SkyForm) form = sky_form(smooth_sky, SIZE);
    g_auto(Picture) up = picture_of_face(smooth_sky, 2, SIZE);
    picture_turn(&up, -1, false);
    AUTO_BUFFER Buffer file = picture_to_png(&up);
    g_autoptr(GString) name = g_string_new(NULL);
    for (int i = 0; i < 45; i++)
        g_string_append(name, "\u7A7A");
    form.parts[2] = (Part){"up", name->str, buffer_bytes(&file)};
    g_auto(Response) once = http_post_parts(*state, "/render?width=8", form.parts, 6);
    g_autofree char *header = response_header(&once, "Skybox-Corrections");
    g_autofree char *decoded = g_uri_unescape_string(header, NULL);
    assert_non_null(decoded);
    check_contains(decoded, "\u7A7A 90 degrees clockwise");
}

static void arrange_names_reports_the_broken_seams(void **state) {
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    picture_turn(&faces.of[3], 2, false);
    g_auto(Response) record = post_faces(*state, "/skyboxes/named?arrange=names", &faces);
    check_json(json_get(record.json, "corrections"), "[]");
    const cJSON *seams = json_get(record.json, "broken_seams");
    assert_int_equal(cJSON_GetArraySize(seams), 4);
    check_json(json_get(cJSON_GetArrayItem(seams, 3), "between"), "[\"down\",\"left\"]");
    assert_true(psnr_against_right_sky(*state, "named") < 30);
}

static void a_tiny_down_face_needs_repair(void **state) {
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    picture_free(&faces.of[3]);
    faces.of[3] = picture_of_face(smooth_sky, 3, 2);
    check_problem(post_faces(*state, "/skyboxes/tiny", &faces), 422, "face_size_mismatch", "down",
                  "down is 2x2, but the other five faces are 64x64; add repair=true");
    check_status(post_faces(*state, "/skyboxes/tiny?repair=true", &faces), 201);
    assert_true(psnr_against_right_sky(*state, "tiny") > 30);
}

static void one_image_has_its_layout_in_the_record(void **state) {
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    g_auto(Picture) cross = picture_of_cells(&faces, ".U../LFRB/.D..");
    g_auto(Response) record = post_image(*state, "/skyboxes/cross", &cross);
    check_json(json_get(record.json, "layout"), "\"hcross\"");
    check_json(json_get(record.json, "face_size"), "64");
    check_problem(post_image(*state, "/skyboxes/cross?layout=strip", &cross), 422, "unknown_layout",
                  NULL, "is 256x192; layout=strip takes 6:1");
}

static void any_shape_is_a_panorama_only_if_asked(void **state) {
    g_auto(Picture) wide = picture_of_panorama(smooth_sky, 256, 144);
    check_problem(post_image(*state, "/skyboxes/wide", &wide), 422, "unknown_layout", NULL,
                  "256x144");
    check_status(post_image(*state, "/skyboxes/wide?layout=equirect", &wide), 201);
    assert_true(psnr_against_right_sky(*state, "wide") > 48);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_sixteen_turns_of_the_caps_give_one_picture),
        cmocka_unit_test(a_correction_is_reported_and_kept),
        cmocka_unit_test(the_header_of_corrections_decodes_whatever_the_names),
        cmocka_unit_test(arrange_names_reports_the_broken_seams),
        cmocka_unit_test(a_tiny_down_face_needs_repair),
        cmocka_unit_test(one_image_has_its_layout_in_the_record),
        cmocka_unit_test(any_shape_is_a_panorama_only_if_asked),
    };
    return cmocka_run_group_tests(tests, start_with_right_sky, daemon_teardown);
}
