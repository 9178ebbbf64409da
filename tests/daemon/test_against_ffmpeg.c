// The same views from ffmpeg's v360 filter, which shares our yaw, pitch and roll.
#include <math.h>

#include "tests/support/folders.h"
#include "tests/support/scenes.h"

// v360 places its samples up to half a pixel from ours.
enum { LEAST_PSNR = 40 };

// The faces one beneath another, in the order right, left, up, down, front, back.
static void write_faces(const char *path) {
    g_autoptr(GByteArray) column = g_byte_array_new();
    for (int face = 0; face < 6; face++) {
        g_auto(Picture) picture = picture_of_face(smooth_sky, face, SMOOTH_FACE_SIZE);
        g_byte_array_append(column, picture.rgba, 4 * SMOOTH_FACE_SIZE * SMOOTH_FACE_SIZE);
    }
    Buffer png = picture_to_png(&(Picture){SMOOTH_FACE_SIZE, 6 * SMOOTH_FACE_SIZE, column->data});
    assert_true(g_file_set_contents(path, (char *)png.data, (gssize)png.size, NULL));
    buffer_free(&png);
}

static Picture v360(const Scene *scene, const char *output) {
    char *folder = folder_make();
    g_autofree char *in = g_build_filename(folder, "in.png", NULL);
    g_autofree char *out = g_build_filename(folder, "out.png", NULL);
    g_autofree char *filter =
        g_strdup_printf("v360=c1x6:%s:w=%d:h=%d:yaw=%f:pitch=%f:roll=%f", output, scene->width,
                        scene->height, scene->yaw, scene->pitch, scene->roll);
    write_faces(in);
    char *command[] = {"ffmpeg", "-v", "error", "-i", in, "-vf", filter, out, NULL};
    check(
        g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL),
        "ffmpeg is not installed");
    g_autofree char *png = NULL;
    gsize size;
    check(g_file_get_contents(out, &png, &size, NULL), "ffmpeg made no picture");
    folder_remove(folder);
    return picture_decode((Bytes){(uint8_t *)png, size});
}

static void perspective_views_agree(void **state) {
    const Scene scenes[] = {
        {256, 256, .yaw = 30, .pitch = 10, .fov = 60},
        {320, 180, .yaw = -135, .pitch = -50, .roll = 25, .fov = 75},
        {200, 300, .yaw = 100, .pitch = 80, .roll = -140, .fov = 100},
    };
    for (const Scene *scene = scenes; scene < scenes + G_N_ELEMENTS(scenes); scene++) {
        double across = tan(scene->fov * M_PI / 360) * scene->width / scene->height;
        g_autofree char *flat =
            g_strdup_printf("flat:v_fov=%f:h_fov=%f", scene->fov, atan(across) * 360 / M_PI);
        check_alike(render_scene(*state, scene, "id=smooth"), v360(scene, flat), LEAST_PSNR, flat);
    }
}

static void panoramas_agree(void **state) {
    const Scene scenes[] = {
        {512, 256, .projection = "equirect"},
        {512, 256, .projection = "equirect", .yaw = 70, .pitch = 30, .roll = -20},
    };
    for (const Scene *scene = scenes; scene < scenes + G_N_ELEMENTS(scenes); scene++)
        check_alike(render_scene(*state, scene, "id=smooth"), v360(scene, "equirect"), LEAST_PSNR,
                    "equirect");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perspective_views_agree),
        cmocka_unit_test(panoramas_agree),
    };
    return cmocka_run_group_tests(tests, smooth_daemon_setup, daemon_teardown);
}
