// Zips, folders and packs, as a shop's sellers send them.
#include "tests/support/check.h"
#include "tests/support/daemon.h"
#include "tests/support/zips.h"

enum { SIZE = 32 };

#define VIEW "projection=equirect&width=96"

static void inverted_sky(const double direction[3], double rgb[3]) {
    smooth_sky(direction, rgb);
    for (int i = 0; i < 3; i++)
        rgb[i] = 1 - rgb[i];
}

// The two skies, uploaded under their fields, are what each zip is compared with.
static int setup(void **state) {
    daemon_setup(state);
    upload_sky(*state, "smooth", smooth_sky, SIZE, NULL);
    upload_sky(*state, "inverted", inverted_sky, SIZE, NULL);
    return 0;
}

static void check_shows(const Daemon *daemon, const char *id, const char *expected_id) {
    g_auto(Picture) picture = render(daemon, "id=%s&" VIEW, id);
    g_auto(Picture) expected = render(daemon, "id=%s&" VIEW, expected_id);
    assert_memory_equal(picture.rgba, expected.rgba, 4 * (size_t)picture.width * picture.height);
}

static Response post_body(const Daemon *daemon, const char *target, const Buffer *body) {
    return http_request(daemon, "POST", target, NULL, buffer_bytes(body));
}

static Buffer face_png(int face) {
    g_auto(Picture) picture = picture_of_face(smooth_sky, face, SIZE);
    return picture_to_png(&picture);
}

static Buffer black_jpeg(int width, int height) {
    g_auto(Picture) picture = picture_new(width, height);
    return picture_to_jpeg(&picture, 80);
}

static Buffer zip_from_a_mac(void) {
    static const uint8_t resource_fork[82] = {0, 5, 0x16, 7, 0, 2};
    AUTO_BUFFER Buffer preview = black_jpeg(400, 200);
    AUTO_BUFFER Buffer lossy = black_jpeg(SIZE, SIZE);
    ZipWriter zip = {0};
    zip_add_text(&zip, "Été/", "");
    zip_add_text(&zip, "Été/.DS_Store", "Bud1");
    zip_add_text(&zip, "Été/Read me.txt", "Thank you for buying.");
    zip_add_text(&zip, "Été/material.json", "{\"filter\": \"nearest\"}");
    zip_add(&zip, "Été/Faces/in game.jpg", buffer_bytes(&preview));
    for (int face = 0; face < 6; face++) {
        AUTO_BUFFER Buffer png = face_png(face);
        g_autofree char *name = g_strdup_printf("Été/Faces/%s.png", face_fields[face]);
        g_autofree char *copy = g_strdup_printf("Été/Faces/%s.jpg", face_fields[face]);
        g_autofree char *fork = g_strdup_printf("__MACOSX/Été/Faces/._%s.png", face_fields[face]);
        zip_add(&zip, copy, buffer_bytes(&lossy));
        zip_add_entry(&zip, (ZipEntry){name, buffer_bytes(&png), .streamed = true});
        zip_add(&zip, fork, (Bytes){resource_fork, sizeof resource_fork});
    }
    return zip_finish(&zip);
}

static void a_zip_from_a_mac_is_as_the_clean_faces(void **state) {
    AUTO_BUFFER Buffer zip = zip_from_a_mac();
    g_auto(Response) stored = post_body(*state, "/skyboxes/mac", &zip);
    assert_int_equal(stored.status, 201);
    assert_int_equal(cJSON_GetArraySize(json_get(stored.json, "files")), 6);
    assert_string_equal(json_get_text(json_get(stored.json, "material"), "filter"), "nearest");
    check_shows(*state, "mac&filter=linear", "smooth");

    AUTO_BUFFER Buffer expected = face_png(0);
    const char *name = json_get_text(json_get(stored.json, "files")->child, "name");
    g_autofree char *escaped = g_uri_escape_string(name, NULL, false);
    g_auto(Response) file = http_get(*state, "/skyboxes/mac/files/%s", escaped);
    assert_int_equal(file.body.size, expected.size);
    assert_memory_equal(file.body.data, expected.data, expected.size);
}

static void a_dropped_folder_is_as_the_clean_faces(void **state) {
    static const char *const names[] = {"Lake/lake_px.png", "Lake/lake_nx.png", "Lake/lake_py.png",
                                        "Lake/lake_ny.png", "Lake/lake_pz.png", "Lake/lake_nz.png"};
    AUTO_BUFFER Buffer preview = black_jpeg(400, 300);
    Part parts[9] = {{"file", "Lake/.DS_Store", bytes_of_text("Bud1")},
                     {"file", "Lake/readme.txt", bytes_of_text("")},
                     {"file", "Lake/preview.jpg", buffer_bytes(&preview)}};
    Buffer faces[6];
    for (int face = 0; face < 6; face++) {
        faces[face] = face_png(face);
        parts[3 + face] = (Part){"file", names[face], buffer_bytes(&faces[face])};
    }
    check_status(http_post_parts(*state, "/skyboxes/folder", parts, 9), 201);
    check_shows(*state, "folder", "smooth");
    for (int face = 0; face < 6; face++)
        buffer_free(&faces[face]);
}

static ZipWriter two_skies(void) {
    ZipWriter zip = {0};
    zip_add_sky(&zip, "Pack/day/", smooth_sky, SIZE);
    zip_add_sky(&zip, "Pack/night/", inverted_sky, SIZE);
    return zip;
}

static void select_picks_one_of_several_skies(void **state) {
    ZipWriter writer = two_skies();
    AUTO_BUFFER Buffer zip = zip_finish(&writer);
    Response refused = post_body(*state, "/skyboxes/picked", &zip);
    g_autofree char *names = json_print(json_get(refused.json, "skies"));
    assert_string_equal(names, "[\"day\",\"night\"]");
    check_problem(refused, 422, "several_skies", NULL, "select");

    Part part = {"file", "pack.zip", buffer_bytes(&zip)};
    check_status(http_post_parts(*state, "/skyboxes/picked?select=night", &part, 1), 201);
    check_shows(*state, "picked", "inverted");
}

static void a_pack_stores_every_sound_sky_and_lists_the_rest(void **state) {
    AUTO_BUFFER Buffer panorama = black_jpeg(64, 32);
    ZipWriter writer = two_skies();
    zip_add_entry(&writer, (ZipEntry){"Pack/locked/sky.jpg", buffer_bytes(&panorama),
                                      .marked_encrypted = true});
    AUTO_BUFFER Buffer zip = zip_finish(&writer);
    g_auto(Response) response = post_body(*state, "/packs?prefix=shop", &zip);
    assert_in_range(response.status, 200, 201);
    assert_int_equal(cJSON_GetArraySize(json_get(response.json, "skyboxes")), 2);
    assert_int_equal(cJSON_GetArraySize(json_get(response.json, "failed")), 1);
    g_autofree char *failed = json_print(json_get(response.json, "failed"));
    check_contains(failed, "Pack/locked/sky.jpg is encrypted");
    check_shows(*state, "shop.day", "smooth");
    check_shows(*state, "shop.night", "inverted");
}

static void a_cut_zip_changes_nothing(void **state) {
    AUTO_BUFFER Buffer zip = zip_from_a_mac();
    zip.size /= 2;
    check_problem(post_body(*state, "/skyboxes/cut", &zip), 422, "bad_image", NULL, "cut short");
    check_status(http_get(*state, "/skyboxes/cut"), 404);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zip_from_a_mac_is_as_the_clean_faces),
        cmocka_unit_test(a_dropped_folder_is_as_the_clean_faces),
        cmocka_unit_test(select_picks_one_of_several_skies),
        cmocka_unit_test(a_pack_stores_every_sound_sky_and_lists_the_rest),
        cmocka_unit_test(a_cut_zip_changes_nothing),
    };
    return cmocka_run_group_tests(tests, setup, daemon_teardown);
}
