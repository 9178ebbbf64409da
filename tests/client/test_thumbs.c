// skybox thumbs, against the real daemon. Each test's tear-down checks that it left nothing there.
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"
#include "tests/support/client.h"
#include "tests/support/folders.h"
#include "tests/support/zips.h"

#define THUMBS "thumbs in -o out --preset godot"

static void write_zip(const Desk *desk, const char *name, ZipWriter *writer) {
    Buffer zip = zip_finish(writer);
    desk_write(desk, name, buffer_bytes(&zip));
    buffer_free(&zip);
}

// Of one colour, and 2:1.
static void write_panorama(const Desk *desk, const char *name, SkyFunction *sky) {
    g_auto(Picture) face = picture_of_face(sky, 0, 64);
    face.height /= 2;
    Buffer file = picture_to_png(&face);
    desk_write(desk, name, buffer_bytes(&file));
    buffer_free(&file);
}

static void make_link(const Desk *desk, const char *name, const char *target) {
    g_autofree char *path = desk_path(desk, name);
    assert_int_equal(symlink(target, path), 0);
}

static void a_tree_of_every_kind_is_drawn(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "in/Lake/Textures/", red_sky);
    write_panorama(desk, "in/Lake/preview.png", blue_sky);
    write_panorama(desk, "in/Lake.png", blue_sky);
    desk_write_sky(desk, "in/two/day_", red_sky);
    desk_write_sky(desk, "in/two/night_", blue_sky);
    write_panorama(desk, "in/hills.png", blue_sky);
    write_panorama(desk, "in/screenshots/one.png", blue_sky);
    write_panorama(desk, "in/.git/hidden.png", blue_sky);
    folder_write(desk->folder, "in/docs/README", "hello");
    folder_write(desk->folder, "in/__MACOSX/._hills.png", "litter");
    ZipWriter zip = {0};
    zip_add_sky(&zip, "Dawn/", red_sky, 16);
    zip_add_sky(&zip, "Dusk/", blue_sky, 16);
    write_zip(desk, "in/shop/pack.zip", &zip);
    write_panorama(desk, "in/shop/free.png", red_sky);
    desk_write_sky(desk, "elsewhere/", blue_sky);
    make_link(desk, "in/linked", "../elsewhere");
    make_link(desk, "elsewhere/loop", ".");
    make_link(desk, "in/two/up", "../..");

    skybox(desk, 0, THUMBS " --preset fab width=64 height=64");
    assert_string_equal(desk->out,
                        "Skies: 8 drawn, 0 already done, 0 failed. Pictures written to out: 16.\n");
    assert_string_equal(desk->err, "");
    check_shows(desk, "out/Lake/godot.png", red_sky);
    check_shows(desk, "out/Lake/fab.jpg", red_sky);
    check_shows(desk, "out/two/day/godot.png", red_sky);
    check_shows(desk, "out/two/night/godot.png", blue_sky);
    check_shows(desk, "out/hills/godot.png", blue_sky);
    check_shows(desk, "out/shop/pack/Dawn/godot.png", red_sky);
    check_shows(desk, "out/shop/pack/Dusk/godot.png", blue_sky);
    check_shows(desk, "out/shop/free/godot.png", red_sky);
    check_shows(desk, "out/linked/godot.png", blue_sky);
}

static void one_sky_gets_every_preset_and_the_output_is_not_walked(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "lake/", red_sky);
    skybox(desk, 0, "thumbs lake -o lake/out width=64 height=32");
    check_contains(desk->out, "1 drawn, 0 already done, 0 failed. Pictures written to lake/out: 8");
    check_shows(desk, "lake/out/lake/unity-cover.png", red_sky);
    skybox(desk, 0, "thumbs lake -o lake/out width=64 height=32");
    check_contains(desk->out, "0 drawn, 1 already done, 0 failed");
}

static void a_large_folder_is_divided_and_keeps_its_material(void **state) {
    Desk *desk = *state;
    for (int i = 0; i < 9; i++) {
        g_autofree char *prefix = g_strdup_printf("in/many/%c-side_", 'a' + i);
        desk_write_sky(desk, prefix, red_sky);
    }
    folder_write(desk->folder, "in/material.json", "{\"tint\": [0.125, 0.5, 2]}");
    skybox(desk, 0, THUMBS);
    check_contains(desk->out, "9 drawn");
    check_shows(desk, "out/many/i-side/godot.png", blue_sky);
}

static void bad_skies_are_listed_at_the_end_of_every_run(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "in/a/", red_sky);
    folder_write(desk->folder, "in/a/px.png", "no picture");
    folder_write(desk->folder, "in/b\033[2J.zip", "PK\3\4 cut short");
    desk_write_sky(desk, "in/c/good_", red_sky);
    desk_write_sky(desk, "in/c/bad_", red_sky);
    folder_write(desk->folder, "in/c/bad_nz.png", "");
    make_link(desk, "in/d.zip", "absent");
    skybox(desk, 1, THUMBS);
    check_contains(desk->out, "1 drawn, 0 already done, 4 failed");
    check_contains(desk->err, "failed: in/a: ");
    check_contains(desk->err, "failed: in/b\\u001b[2J.zip: ");
    check_contains(desk->err, "failed: in/c (bad): ");
    check_contains(desk->err, "in/d.zip: No such file");
    assert_null(strchr(desk->err, '\033'));
    check_shows(desk, "out/c/good/godot.png", red_sky);
    skybox(desk, 1, THUMBS " --json");
    check_contains(desk->out, "{\"drawn\":0,\"skipped\":1,\"pictures\":0,\"failed\":[{\"sky\":");
}

static void only_what_has_changed_is_drawn_again(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "in/a/", red_sky);
    write_panorama(desk, "in/b.png", red_sky);
    write_panorama(desk, "in/c.png", red_sky);
    skybox(desk, 0, THUMBS);
    g_autofree char *log = daemon_log(desk->daemon);
    skybox(desk, 0, THUMBS);
    check_contains(desk->out, "0 drawn, 3 already done");
    g_autofree char *longer_log = daemon_log(desk->daemon);
    assert_null(strstr(longer_log + strlen(log), "POST"));

    // As `cp -p` of an older file would leave it.
    g_autofree char *changed = desk_path(desk, "in/b.png");
    struct stat before;
    stat(changed, &before);
    write_panorama(desk, "in/b.png", blue_sky);
    utimensat(AT_FDCWD, changed, (struct timespec[]){before.st_atim, before.st_mtim}, 0);
    skybox(desk, 0, THUMBS);
    check_contains(desk->out, "1 drawn, 2 already done");
    check_shows(desk, "out/b/godot.png", blue_sky);

    folder_write(desk->folder, "out/a/godot.png", "spoilt");
    skybox(desk, 0, THUMBS);
    check_shows(desk, "out/a/godot.png", red_sky);
    skybox(desk, 0, THUMBS " --preset unity-icon");
    check_contains(desk->out, "written to out: 3.");
    skybox(desk, 0, THUMBS " tint=0.125,0.5,2");
    check_shows(desk, "out/c/godot.png", blue_sky);
}

static void names_that_are_alike_get_folders_of_their_own(void **state) {
    Desk *desk = *state;
    write_panorama(desk, "in/lake.png", blue_sky);
    skybox(desk, 0, THUMBS);
    check_shows(desk, "out/lake/godot.png", blue_sky);

    ZipWriter zip = {0};
    zip_add_sky(&zip, "", red_sky, 16);
    write_zip(desk, "in/lake.zip", &zip);
    desk_write_sky(desk, "in/LAKE/", red_sky);
    skybox(desk, 0, THUMBS);
    check_shows(desk, "out/LAKE/godot.png", red_sky);
    check_shows(desk, "out/lake-2/godot.png", red_sky);
    check_shows(desk, "out/lake-3/godot.png", blue_sky);
}

static void a_wrong_parameter_stops_the_run(void **state) {
    Desk *desk = *state;
    desk_write_sky(desk, "in/a/", red_sky);
    skybox(desk, 2, THUMBS " fov=500");
    check_contains(desk->err, "skybox: fov");
}

static void ctrl_c_leaves_nothing_behind_and_the_next_run_goes_on(void **state) {
    Desk *desk = *state;
    for (int i = 0; i < 12; i++) {
        g_autofree char *prefix = g_strdup_printf("in/%d/", i);
        desk_write_sky(desk, prefix, smooth_sky);
    }
    // Its first job waits on this pipe, so the signal is sure to come while a sky is stored.
    folder_write(desk->folder, "out/0/keep", "");
    g_autofree char *pipe_path = desk_path(desk, "out/0/godot.png");
    assert_int_equal(mkfifo(pipe_path, 0600), 0);
    int pid = skybox_start(desk, THUMBS " --jobs 2 width=1024");
    int reader = open(pipe_path, O_RDONLY);
    kill(pid, SIGINT);
    for (char block[4096]; read(reader, block, sizeof block) > 0;)
        continue;
    close(reader);
    unlink(pipe_path);
    int status = skybox_wait(desk, pid);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    g_autofree char *contents = folder_contents(desk->folder);
    assert_null(strstr(contents, ".skybox-"));
    skybox(desk, 0, "list");
    assert_string_equal(desk->out, "");
    skybox(desk, 0, THUMBS " width=1024");
    g_auto(Picture) last = desk_picture(desk, "out/9/godot.png");
    assert_int_equal(last.width, 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        desk_unit_test(a_tree_of_every_kind_is_drawn),
        desk_unit_test(one_sky_gets_every_preset_and_the_output_is_not_walked),
        desk_unit_test(a_large_folder_is_divided_and_keeps_its_material),
        desk_unit_test(bad_skies_are_listed_at_the_end_of_every_run),
        desk_unit_test(only_what_has_changed_is_drawn_again),
        desk_unit_test(names_that_are_alike_get_folders_of_their_own),
        desk_unit_test(a_wrong_parameter_stops_the_run),
        desk_unit_test(ctrl_c_leaves_nothing_behind_and_the_next_run_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
