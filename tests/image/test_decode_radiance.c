#include "tests/support/decoding.h"

enum { WIDTH = 20, HEIGHT = 10 };

static Buffer with_header(const Picture *picture, const char *header) {
    g_auto(LightPicture) light = light_of_picture(picture);
    return light_to_radiance(&light, (RadianceOptions){.header = header});
}

static Buffer file_of_text(const char *text) {
    Buffer file = {0};
    put_bytes(&file, text, strlen(text));
    return file;
}

static void check_light(const char *file, int x, float red, float green, float blue) {
    g_auto(LightPicture) light = decode_light(file_of_text(file));
    const float expected[3] = {red, green, blue};
    for (int c = 0; c < 3; c++)
        assert_float_equal(light_at(&light, x, 0)[c], expected[c], 0.01 * MAX(red, green));
}

static void headers_as_writers_make_them_are_read(G_GNUC_UNUSED void **state) {
    g_autofree char *remark = g_strnfill(5000, 'x');
    g_autofree char *wordy = g_strdup_printf("#?RADIANCE\n# %s\n\n-Y 10 +X 20\n", remark);
    const char *headers[] = {
        "#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 10 +X 20\n",
        "#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 10 +X 20\r\n",
        "#?RADIANCE\n\n-Y 10 +X 20\n",
        "#?RADIANCE\nGAMMA=1\nPRIMARIES=0 0 0 0 0 0 0 0\nEXPOSURE=0\n\n\n# late\n-Y  10  +X  20\n",
        "#?mine\npfilt -x 20\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=          1.0000\n\n-Y 10 +X 20\n",
        wordy,
    };
    g_auto(Picture) picture = sample_picture(WIDTH, HEIGHT);
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        check_decodes_to(with_header(&picture, headers[i]), &picture, 45, headers[i]);
}

static void every_order_of_rows_comes_upright(G_GNUC_UNUSED void **state) {
    // In the order of EXIF's orientations.
    const char *sizes[] = {"-Y 10 +X 20", "-Y 10 -X 20", "+Y 10 -X 20", "+Y 10 +X 20",
                           "+X 20 -Y 10", "-X 20 -Y 10", "-X 20 +Y 10", "+X 20 +Y 10"};
    g_auto(Picture) upright = sample_picture(WIDTH, HEIGHT);
    for (int i = 0; i < 8; i++) {
        g_auto(Picture) stored = picture_as_stored(&upright, i + 1);
        g_autofree char *header = g_strdup_printf("#?RADIANCE\n\n%s\n", sizes[i]);
        check_decodes_to(with_header(&stored, header), &upright, 45, sizes[i]);
    }
}

static void pixels_give_their_light(G_GNUC_UNUSED void **state) {
    check_light("#?RGBE\n\n-Y 1 +X 1\n\x80\x40\x20\x83", 0, 4, 2, 1);
    check_light("#?RGBE\nEXPOSURE=2\nEXPOSURE=4e0\n\n-Y 1 +X 1\n\x80\x40\x20\x83", 0, 0.5f, 0.25f,
                0.125f);
    check_light("#?RGBE\nCOLORCORR=4 2 1\n\n-Y 1 +X 1\n\x80\x40\x20\x83", 0, 1, 1, 1);
    check_light("#?RGBE\n\n-Y 1 +X 1\n\xFF\xFF\xFF\xFF", 0, TEXEL_MAX_LIGHT, TEXEL_MAX_LIGHT,
                TEXEL_MAX_LIGHT);
    check_light("#?RGBE\nGAMMA=0.454545\n\n-Y 1 +X 1\n\x80\x80\x80\x80", 0, 0.214f, 0.214f, 0.214f);
    // 190, 200, 218 is daylight's white.
    check_light("#?RGBE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n\xBE\xC8\xDA\x88", 0, 200, 200, 200);
}

static void flat_rows_and_old_runs_are_read(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(WIDTH, HEIGHT);
    g_auto(LightPicture) light = light_of_picture(&picture);
    check_decodes_to(light_to_radiance(&light, (RadianceOptions){.flat = true}), &picture, 45,
                     "flat");
    check_every_cut_refused(light_to_radiance(&light, (RadianceOptions){.flat = true}), "flat");
    const char *runs = "#?RGBE\n\n-Y 1 +X 260\n\x80\x40\x20\x83\1\1\1\2\1\1\1\1\x80\x80\x80\x81";
    check_light(runs, 258, 4, 2, 1);
    check_light(runs, 259, 1, 1, 1);
}

static void damage_is_named(G_GNUC_UNUSED void **state) {
    const char *files[][2] = {
        {"#?RGBE\n\n-Y 1 +Y 1\nabcd", "not followed by its size"},
        {"#?RGBE\n\n-Y 1 +X -1\nabcd", "-1x1"},
        {"#?RGBE\n\n-Y 1 +X 2\nabcd\1\1\1\2", "passes the end of its row"},
        {"#?RGBE\n\n-Y 1 +X 257\n\2\2\1\1\xFFx\xFFx\xFFx", "passes the end of its row"},
        {"#?RGBE\n\n-Y 1 +X 257\n\2\2\1\2", "not as long as the header says"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        check_file_refused(file_of_text(files[i][0]), ERROR_BAD_IMAGE, files[i][1]);
    check_file_refused(file_of_text("#?RADIANCE\nFORMAT=ascii\n\n"), ERROR_UNSUPPORTED_FORMAT,
                       "RGBE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_as_writers_make_them_are_read),
        cmocka_unit_test(every_order_of_rows_comes_upright),
        cmocka_unit_test(pixels_give_their_light),
        cmocka_unit_test(flat_rows_and_old_runs_are_read),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
