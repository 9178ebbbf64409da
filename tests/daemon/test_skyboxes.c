// Storing, reading, changing and deleting skies.
#include <signal.h>

#include "tests/support/check.h"
#include "tests/support/daemon.h"

static void red_sky(const double direction[3], double rgb[3]) {
    (void)direction;
    rgb[0] = 0.8, rgb[1] = 0.2, rgb[2] = 0;
}

static void check_centre(const Daemon *daemon, const char *id, int red, int green) {
    g_auto(Picture) picture = render(daemon, "id=%s&width=9", id);
    assert_int_equal(picture_at(&picture, 4, 4)[0], red);
    assert_int_equal(picture_at(&picture, 4, 4)[1], green);
}

static Response send_text(const Daemon *daemon, const char *method, const char *target,
                          const char *body) {
    return http_request(daemon, method, target, NULL, bytes_of_text(body));
}

static void an_upload_gives_its_record(void **state) {
    g_auto(Response) made = post_sky(*state, "/skyboxes", smooth_sky, 33, "{\"exposure\": 1.2}");
    assert_int_equal(made.status, 201);
    check_member(&made, "face_size", "33");
    check_member(&made, "hdr", "false");
    check_member(&made, "layout", "\"faces\"");
    check_member(&made, "material", "{\"tint\":[0.5,0.5,0.5],\"exposure\":1.2,\"rotation\":0}");
    check_member(&made, "corrections", "[]");
    g_autofree char *location = response_header(&made, "Location");
    g_auto(Response) read = http_get(*state, "%s", location);
    assert_true(cJSON_Compare(made.json, read.json, true));
    check_status(http_get(*state, "%s", json_get_text(made.json, "render_url")), 200);
}

static void originals_come_back_byte_for_byte(void **state) {
    g_auto(SkyForm) form = sky_form(smooth_sky, 16);
    form.parts[0].filename = "C:\\skies\\a \"b\"; ü.png";
    g_auto(Response) made = http_post_parts(*state, "/skyboxes/kept", form.parts, 6);
    const cJSON *file = json_get(made.json, "files")->child;
    assert_string_equal(json_get_text(file, "name"), "a \"b\"; ü.png");
    for (int face = 0; face < 6; face++, file = file->next) {
        Bytes sent = form.parts[face].bytes;
        g_autofree char *hash =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, sent.data, sent.size);
        assert_string_equal(json_get_text(file, "sha256"), hash);
        g_autofree char *name = g_uri_escape_string(json_get_text(file, "name"), NULL, false);
        g_auto(Response) got = http_get(*state, "/skyboxes/kept/files/%s", name);
        assert_int_equal(got.body.size, sent.size);
        assert_memory_equal(got.body.data, sent.data, sent.size);
        check_contains(got.headers, face ? "attachment; " : "filename=\"a _b__ __.png\"");
    }
}

static void files_that_share_a_name_take_their_faces(void **state) {
    g_auto(SkyForm) form = sky_form(smooth_sky, 16);
    for (int face = 0; face < 6; face++)
        form.parts[face].filename = "image.png";
    check_status(http_post_parts(*state, "/skyboxes/same", form.parts, 6), 201);
    g_auto(Response) up = http_get(*state, "/skyboxes/same/files/up.png");
    assert_int_equal(up.body.size, form.files[2].size);
    assert_memory_equal(up.body.data, form.files[2].data, up.body.size);
}

static void replacing_takes_the_material_too(void **state) {
    g_auto(Response) old = post_sky(*state, "/skyboxes/r", smooth_sky, 8, "{\"exposure\": 0}");
    check_centre(*state, "r", 0, 0);
    g_auto(Response) new = post_sky(*state, "/skyboxes/r", red_sky, 8, NULL);
    assert_int_equal(old.status, 201);
    assert_int_equal(new.status, 200);
    assert_string_not_equal(json_get_text(old.json, "version"), json_get_text(new.json, "version"));
    check_centre(*state, "r", 204, 51);
}

static void a_material_change_keeps_the_pixels(void **state) {
    g_auto(Response) old = post_sky(*state, "/skyboxes/m", red_sky, 8, "{\"rotation\": 5}");
    g_auto(Response) new = send_text(*state, "PUT", "/skyboxes/m/material", "{\"exposure\": 2}");
    check_member(&new, "material", "{\"tint\":[0.5,0.5,0.5],\"exposure\":2,\"rotation\":0}");
    assert_string_not_equal(json_get_text(old.json, "version"), json_get_text(new.json, "version"));
    assert_true(cJSON_Compare(json_get(old.json, "files"), json_get(new.json, "files"), true));
    check_centre(*state, "m", 255, 102);
}

static void an_upload_hides_a_builtin_until_deleted(void **state) {
    check_centre(*state, "white", 255, 255);
    upload_sky(*state, "white", red_sky, 8, NULL);
    check_centre(*state, "white", 204, 51);
    check_status(send_text(*state, "DELETE", "/skyboxes/white", ""), 204);
    check_centre(*state, "white", 255, 255);
    check_problem(send_text(*state, "DELETE", "/skyboxes/white", ""), 404, "not_found", "id",
                  "built-in");
}

static void posting_to_render_matches_storing_first(void **state) {
    const char *material = "{\"tint\": \"#996644\"}";
    Response direct = post_sky(*state, "/render?yaw=40&width=100", smooth_sky, 40, material);
    upload_sky(*state, "first", smooth_sky, 40, material);
    check_same_picture(direct, http_get(*state, "/render?id=first&yaw=40&width=100"));
}

static void the_list_pages_by_id(void **state) {
    const char *const ids[] = {"b", "a.1", "B", "a", "_"};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        upload_sky(*state, ids[i], red_sky, 2, NULL);
    g_autoptr(GString) seen = g_string_new(NULL);
    for (char after[16] = ""; true;) {
        g_auto(Response) page = http_get(*state, "/skyboxes?limit=2&after=%s", after);
        for (const cJSON *sky = json_get(page.json, "skyboxes")->child; sky; sky = sky->next)
            g_string_append_printf(seen, "%s ", json_get_text(sky, "id"));
        if (cJSON_IsNull(json_get(page.json, "next")))
            break;
        g_strlcpy(after, json_get_text(page.json, "next"), sizeof after);
        g_string_append(seen, "| ");
    }
    assert_string_equal(seen->str, "B _ | a a.1 | b ");
}

static void a_sky_outlives_the_daemon_and_leaves_nothing_when_deleted(void **state) {
    Daemon *daemon = *state;
    upload_sky(daemon, "lake", smooth_sky, 64, "{\"rotation\": 30}");
    Response before = http_get(daemon, "/render?id=lake&width=64");
    daemon_signal(daemon, SIGKILL);
    daemon_restart(daemon);
    check_same_picture(before, http_get(daemon, "/render?id=lake&width=64"));

    check_status(send_text(daemon, "DELETE", "/skyboxes/lake", ""), 204);
    check_problem(http_get(daemon, "/render?id=lake"), 404, "not_found", "id", "lake");
    g_autofree char *left = NULL;
    char *find[] = {"find", "data", "-type", "f", "-size", "+200c", NULL};
    assert_true(g_spawn_sync(daemon->directory, find, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &left,
                             NULL, NULL, NULL));
    assert_string_equal(left, "");
}

int main(void) {
    const struct CMUnitTest shared[] = {
        cmocka_unit_test(an_upload_gives_its_record),
        cmocka_unit_test(originals_come_back_byte_for_byte),
        cmocka_unit_test(files_that_share_a_name_take_their_faces),
        cmocka_unit_test(replacing_takes_the_material_too),
        cmocka_unit_test(a_material_change_keeps_the_pixels),
        cmocka_unit_test(an_upload_hides_a_builtin_until_deleted),
        cmocka_unit_test(posting_to_render_matches_storing_first),
    };
    const struct CMUnitTest alone[] = {
        daemon_unit_test(the_list_pages_by_id),
        daemon_unit_test(a_sky_outlives_the_daemon_and_leaves_nothing_when_deleted),
    };
    return cmocka_run_group_tests(shared, daemon_setup, daemon_teardown) +
           cmocka_run_group_tests(alone, NULL, NULL);
}
