// Every command but thumbs, against the real daemon.
#include "tests/support/check.h"
#include "tests/support/client.h"
#include "tests/support/folders.h"
#include "tests/support/zips.h"

static void write_pack(const Desk *desk) {
    ZipWriter writer = {0};
    zip_add_sky(&writer, "Dawn/", red_sky, 16);
    zip_add_sky(&writer, "Dusk & more/", blue_sky, 16);
    Buffer zip = zip_finish(&writer);
    desk_write(desk, "pack.zip", buffer_bytes(&zip));
    buffer_free(&zip);
}

static void turned_sky(const double direction[3], double rgb[3]) {
    smooth_sky((double[]){-direction[0], direction[1], -direction[2]}, rgb);
}

static void write_sky_with_turned_top(const Desk *desk) {
    desk_write_sky(desk, "turned/", smooth_sky);
    desk_write_face(desk, "turned/py.png", turned_sky, 2);
}

static void a_sky_is_stored_shown_linked_and_deleted(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "lake/faces/", red_sky);
    folder_write(desk->folder, "lake/readme.txt", "hello");
    folder_write(desk->folder, "lake/__MACOSX/._px.png", "litter");
    folder_write(desk->folder, "dim.json", "{\"exposure\": 0.25}");
    skybox(desk, 0, "upload lake/ --id lake --material dim.json");
    assert_string_equal(desk->out, "lake\n");
    assert_string_equal(desk->err, "");
    skybox(desk, 0, "show lake");
    check_contains(desk->out, "face_size      32\n");
    skybox(desk, 0, "--json show lake");
    check_contains(desk->out, "\"exposure\":0.25");

    skybox(desk, 0, "link lake max_size=300");
    check_contains(desk->out, "/view?id=lake&key=");
    const char *key = strstr(g_strchomp(desk->out), "key=");
    check_status(http_get(desk->daemon, "/render?id=lake&width=300&%s", key), 200);
    check_status(http_get(desk->daemon, "/render?id=lake&width=301&%s", key), 403);

    skybox(desk, 0, "delete lake");
    skybox(desk, 1, "show lake --json");
    check_contains(desk->out, "\"code\":\"not_found\"");
    check_contains(desk->err, "skybox: there is no sky with the id lake");
}

static void a_link_is_a_whole_url_with_no_password(void **state) {
    Desk *desk = *state;
    g_autofree char *line = g_strdup_printf("link white --server me:pw@127.0.0.1:%d", desk->port);
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d/view?id=white&key=", desk->port);
    skybox(desk, 0, line);
    check_contains(desk->out, url);
}

static void upload_takes_files_zips_and_parameters(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "", red_sky);
    skybox(desk, 1, "upload px.png nx.png py.png pz.png nz.png");
    check_contains(desk->err, "down");
    skybox(desk, 0, "upload px.png nx.png py.png pz.png nz.png repair=true");
    check_contains(desk->err, "corrected: filled the missing down face");

    write_pack(desk);
    skybox(desk, 1, "upload pack.zip");
    check_contains(desk->err, "  Dawn\n  Dusk & more\n");
    skybox(desk, 0, "upload pack.zip --id dusk 'select=Dusk & more'");
    skybox(desk, 0, "render dusk -o dusk.png");
    check_shows(desk, "dusk.png", blue_sky);
    skybox(desk, 1, "upload absent.zip");
    check_contains(desk->err, "absent.zip: No such file");
}

static void list_reads_every_page(void **state) {
    Desk *desk = *state;
    ZipWriter writer = {0};
    for (int i = 0; i < 101; i++) {
        g_autofree char *folder = g_strdup_printf("s%03d/", i);
        zip_add_sky(&writer, folder, red_sky, 2);
    }
    Buffer zip = zip_finish(&writer);
    check_status(http_request(desk->daemon, "POST", "/packs?prefix=p", NULL, buffer_bytes(&zip)),
                 201);
    buffer_free(&zip);
    skybox(desk, 0, "list");
    check_contains(desk->out, "\np.s100 ");
    skybox(desk, 0, "list --json");
    g_autoptr(cJSON) records = cJSON_Parse(desk->out);
    assert_int_equal(cJSON_GetArraySize(records), 101);
}

static void render_writes_the_format_that_is_asked_for(void **state) {
    static const struct {
        const char *line, *file, *start;
    } cases[] = {
        {"render red -o a.png", "a.png", "\x89PNG"},
        {"render red -o a.JPG", "a.JPG", "\xFF\xD8"},
        {"render red -o a.webp", "a.webp", "RIFF"},
        {"render red -o b.png --preset fab width=64", "b.png", "\x89PNG"},
        {"render red -o c.png format=jpeg", "c.png", "\xFF\xD8"},
        {"render red -o -", ".out", "\x89PNG"},
    };
    Desk *desk = *state;
    desk_write_sky(desk, "red/", red_sky);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        skybox(desk, 0, cases[i].line);
        check_shows(desk, cases[i].file, red_sky);
        g_autofree char *path = desk_path(desk, cases[i].file), *contents = NULL;
        g_file_get_contents(path, &contents, NULL, NULL);
        check(g_str_has_prefix(contents, cases[i].start), "%s gave another format", cases[i].line);
    }
    skybox(desk, 0, "list");
    assert_string_equal(desk->out, "");
}

static void render_passes_parameters_and_corrections_on(void **state) {
    Desk *desk = *state;
    write_sky_with_turned_top(desk);
    skybox(desk, 0, "render turned -o view.png pitch=90 fov=90 width=32");
    check_contains(desk->err, "corrected: turned py.png 180 degrees");
    g_auto(Picture) view = desk_picture(desk, "view.png");
    g_auto(Picture) up = picture_of_face(smooth_sky, 2, 32);
    assert_true(picture_psnr(&view, &up) > 44);
}

static void a_failed_render_leaves_the_old_file(void **state) {
    Desk *desk = *state;
    desk_write_face(desk, "view.png", blue_sky, 0);
    skybox(desk, 2, "render default -o view.png fov=500");
    check_contains(desk->err, "fov");
    skybox(desk, 1, "render absent -o view.png");
    skybox(desk, 1, "render default -o absent/view.png");
    check_contains(desk->err, "writing absent/view.png: No such file");
    check_shows(desk, "view.png", blue_sky);
    g_autofree char *contents = folder_contents(desk->folder);
    assert_string_equal(contents, ".err .out view.png");
}

static void render_does_not_write_over_its_sky(void **state) {
    static const char *const lines[] = {
        "render red -o red/pz.png tint=000000",
        "render red/px.png red/nx.png red/py.png red/ny.png red/pz.png red/nz.png tint=000000 "
        "-o ./red/../red/pz.png",
    };
    Desk *desk = *state;
    desk_write_sky(desk, "red/", red_sky);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        skybox(desk, 2, lines[i]);
        check_contains(desk->err, "pz.png is one of the files to draw from");
        check_shows(desk, "red/pz.png", red_sky);
    }
}

static void check_says_what_is_wrong(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "good/", smooth_sky);
    skybox(desk, 0, "check good");
    check_contains(desk->out, "good: nothing is wrong");

    write_sky_with_turned_top(desk);
    skybox(desk, 1, "check turned");
    check_contains(desk->out, "turned py.png 180 degrees");

    desk_write_face(desk, "good/py.png", red_sky, 2);
    skybox(desk, 1, "check good");
    check_contains(desk->out, "Buyers will see a line");
    check_contains(desk->out, "up (py.png) and ");

    folder_write(desk->folder, "good/py.png", "no picture");
    skybox(desk, 1, "check good");
    check_contains(desk->out, "cannot be shown\n  up is not a picture");

    write_pack(desk);
    skybox(desk, 0, "check pack.zip select=Dawn");
    skybox(desk, 0, "check pack.zip --json");
    g_autoptr(cJSON) verdicts = cJSON_Parse(desk->out);
    assert_int_equal(cJSON_GetArraySize(verdicts), 2);
    assert_true(cJSON_IsTrue(json_get(verdicts->child, "ok")));
}

static void check_names_the_engines_that_differ(void **state) {
    static const char *const unity[] = {"Left", "Right", "Up", "Down", "Front", "Back"};
    static const char *const photo_sphere[] = {"right", "left", "top", "bottom", "front", "back"};
    Desk *desk = *state;
    for (int face = 0; face < 6; face++) {
        g_autofree char *swapped = g_strdup_printf("unity/Sky%s.png", unity[face]);
        desk_write_face(desk, swapped, smooth_sky, face);
        g_autofree char *turned = g_strdup_printf("sphere/%s.png", photo_sphere[face]);
        desk_write_face(desk, turned, face / 2 == 1 ? turned_sky : smooth_sky, face);
    }
    skybox(desk, 1, "check unity");
    check_contains(desk->out, "unity: right in some engines only");
    check_contains(desk->out, "turned for Unity's 6 Sided skybox and Luanti.\n");
    check_contains(desk->out,
                   "will not join in:\n    OGRE, Pannellum, krpano and Marzipano\n    Q");
    skybox(desk, 1, "check sphere");
    check_contains(desk->out, "turned for Photo Sphere Viewer.\n");

    desk_write_face(desk, "unity/SkyUp.png", turned_sky, 2);
    skybox(desk, 1, "check unity");
    check_contains(desk->out, "unity: needs mending");
    assert_null(strstr(desk->out, "Luanti"));
}

static void the_token_comes_from_the_environment(void **state) {
    Desk *desk = *state;
    Daemon *guarded = daemon_start("--token", "a-long-enough-secret", NULL);
    desk->port = guarded->port;
    skybox(desk, 1, "list");
    check_contains(desk->err, "SKYBOXD_TOKEN");
    desk->token = "a-long-enough-secret\n";
    skybox(desk, 0, "list");
    g_autofree char *line = g_strdup_printf("list --server 127.0.0.1:%d/", desk->daemon->port);
    desk->token = NULL;
    skybox(desk, 0, line);
    daemon_stop(guarded);
}

static void wrong_use_exits_with_2(void **state) {
    static const char *const cases[][2] = {
        {"", "name a command"},
        {"draw", "no command draw"},
        {"list --colour", "no option --colour"},
        {"list --id a", "list does not take --id"},
        {"list limit=3", "usage: skybox list"},
        {"upload", "usage: skybox upload"},
        {"render default", "usage: skybox render"},
        {"render default -o", "--output needs a value"},
        {"render default -o a.gif", ".png, .jpg"},
        {"render -o a.png", "needs one sky"},
        {"thumbs . -o out --jobs 0", "--jobs takes"},
        {"thumbs . -o out --preset card", "unity-card"},
        {"thumbs . -o .", "other than"},
    };
    Desk *desk = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        skybox(desk, 2, cases[i][0]);
        check_contains(desk->err, cases[i][1]);
    }
    skybox(desk, 0, "--version");
    assert_string_equal(desk->out, "skybox " SKYBOXD_VERSION "\n");
    skybox(desk, 0, "thumbs --help");
    check_contains(desk->out, "--preset=NAME");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        desk_unit_test(a_sky_is_stored_shown_linked_and_deleted),
        desk_unit_test(a_link_is_a_whole_url_with_no_password),
        desk_unit_test(upload_takes_files_zips_and_parameters),
        desk_unit_test(list_reads_every_page),
        desk_unit_test(render_writes_the_format_that_is_asked_for),
        desk_unit_test(render_passes_parameters_and_corrections_on),
        desk_unit_test(a_failed_render_leaves_the_old_file),
        desk_unit_test(render_does_not_write_over_its_sky),
        desk_unit_test(check_says_what_is_wrong),
        desk_unit_test(check_names_the_engines_that_differ),
        desk_unit_test(the_token_comes_from_the_environment),
        desk_unit_test(wrong_use_exits_with_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
