#include <ImfCRgbaFile.h>
#include <math.h>

#include "tests/support/decoding.h"

static Buffer exr_of(const Picture *picture, ExrOptions options) {
    g_auto(LightPicture) light = light_of_picture(picture);
    return light_to_exr(&light, options);
}

static void every_compression_is_read_in_rows_and_tiles(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(70, 300);
    for (int compression = 0; compression <= IMF_DWAB_COMPRESSION; compression++)
        for (int tiled = 0; tiled < 2; tiled++) {
            g_autofree char *name = g_strdup_printf("compression %d", compression);
            check_decodes_to(exr_of(&picture, (ExrOptions){compression, .tiled = tiled}), &picture,
                             compression < IMF_B44_COMPRESSION ? 55 : 42, name);
        }
}

static void a_large_picture_is_read_by_several_threads(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(1024, 601);
    Buffer file = exr_of(&picture, (ExrOptions){.compression = IMF_PIZ_COMPRESSION}), cut = {0};
    put_bytes(&cut, file.data, file.size * 9 / 10);
    check_decodes_to(file, &picture, 55, "PIZ");
    check_file_refused(cut, ERROR_BAD_IMAGE, "is an OpenEXR file that ends early");
}

static void a_file_that_lacks_its_smaller_levels_is_refused(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(9, 5);
    check_every_cut_refused(exr_of(&picture, (ExrOptions){.tiled = true}), "tiled");
}

static void a_ripmap_is_read(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(256, 128);
    check_decodes_to(exr_of(&picture, (ExrOptions){.tiled = true, .ripmap = true}), &picture, 50,
                     "ripmap");
}

static void luminance_is_read_with_and_without_chroma(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(128, 64);
    check_decodes_to(exr_of(&picture, (ExrOptions){.channels = IMF_WRITE_YC}), &picture, 38, "YC");
    for (int i = 0; i < 128 * 64; i++)
        memset(picture.rgba + 4 * i, picture.rgba[4 * i], 3);
    check_decodes_to(exr_of(&picture, (ExrOptions){.channels = IMF_WRITE_Y}), &picture, 55, "Y");
}

// The part of `picture` that a frame shows, with black around it.
static Picture framed(const Picture *picture, int left, int top, int width, int height) {
    Picture part = picture_new(width, height);
    for (int y = MAX(top, 0); y < MIN(top + height, picture->height); y++)
        for (int x = MAX(left, 0); x < MIN(left + width, picture->width); x++)
            memcpy(picture_at(&part, x - left, y - top), picture_at(picture, x, y), 4);
    return part;
}

static void windows_are_heeded(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(40, 20);
    check_decodes_to(exr_of(&picture, (ExrOptions){.left = -7, .top = 100}), &picture, 55, "moved");
    check_decodes_to(exr_of(&picture, (ExrOptions){.left = 9, .frame = {0, 0, 40, 20}}), &picture,
                     55, "moved out of its frame");
    g_auto(Picture) inner = framed(&picture, 4, 2, 32, 16);
    check_decodes_to(exr_of(&picture, (ExrOptions){.left = -4, .top = -2, .frame = {0, 0, 32, 16}}),
                     &inner, 55, "overscanned");
    g_auto(Picture) outer = framed(&picture, -3, -1, 64, 32);
    check_decodes_to(exr_of(&picture, (ExrOptions){.left = 3, .top = 1, .frame = {0, 0, 64, 32}}),
                     &outer, 55, "cropped");
}

static void a_sun_stays_white_and_bad_values_stay_put(G_GNUC_UNUSED void **state) {
    const float given[] = {200000, INFINITY, NAN, -5, -INFINITY, 0.5f};
    const float expected[] = {TEXEL_MAX_LIGHT, TEXEL_MAX_LIGHT, 0, 0, 0, 0.5f};
    float rgb[3 * G_N_ELEMENTS(given)];
    for (size_t i = 0; i < G_N_ELEMENTS(rgb); i++)
        rgb[i] = given[i / 3];
    LightPicture light = {G_N_ELEMENTS(given), 1, rgb};
    Buffer files[] = {light_to_float_exr(&light, (FloatExrOptions){0}),
                      light_to_exr(&light, (ExrOptions){0}),
                      light_to_texture(&light, (TextureOptions){IN_DDS, .pixels = AS_FLOAT}),
                      light_to_texture(&light, (TextureOptions){IN_KTX, .pixels = AS_HALF})};
    for (size_t file = 0; file < G_N_ELEMENTS(files); file++) {
        g_auto(LightPicture) decoded = decode_light(files[file]);
        for (size_t i = 0; i < G_N_ELEMENTS(rgb); i++)
            check(decoded.rgb[i] == expected[i / 3], "%g became %g", rgb[i], decoded.rgb[i]);
    }
}

static void a_file_that_would_be_black_is_refused(G_GNUC_UNUSED void **state) {
    LightPicture light = {1, 1, (float[]){1, 1, 1}};
    check_file_refused(
        light_to_float_exr(&light, (FloatExrOptions){.names = {"a.R", "a.G", "a.B"}}),
        ERROR_UNSUPPORTED_FORMAT, "such as \"a.B\"");
    check_file_refused(light_to_exr(&light, (ExrOptions){.channels = IMF_WRITE_A}),
                       ERROR_UNSUPPORTED_FORMAT, "no R, G and B");
}

static void aces_primaries_are_converted(G_GNUC_UNUSED void **state) {
    const float acescg[] = {0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f};
    // sRGB's red at 100, and white at 10.
    LightPicture light = {2, 1, (float[]){61.31f, 7.02f, 2.06f, 10, 10, 10}};
    const float expected[] = {100, 0, 0, 10, 10, 10};
    g_auto(LightPicture) decoded =
        decode_light(light_to_float_exr(&light, (FloatExrOptions){.chromaticities = acescg}));
    for (int i = 0; i < 6; i++)
        assert_float_equal(decoded.rgb[i], expected[i], 0.3);
}

// Each pixel's light is its direction, in OpenEXR's axes or OpenGL's.
static void a_cube_keeps_its_front_and_is_not_mirrored(G_GNUC_UNUSED void **state) {
    enum { SIZE = 4, COUNT = 6 * SIZE * SIZE };
    float stored[COUNT][3], expected[COUNT][3];
    for (int i = 0; i < COUNT; i++) {
        int face = i / SIZE / SIZE, row = i / SIZE % SIZE;
        float u = 2.0f * (i % SIZE) / (SIZE - 1) - 1, v = 2.0f * row / (SIZE - 1) - 1;
        const float exr[6][3] = {{1, -v, u}, {-1, -v, -u}, {u, 1, -v},
                                 {u, -1, v}, {-u, -v, 1},  {u, -v, -1}};
        const float gl[6][3] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v},
                                {u, -1, -v}, {u, -v, 1},  {-u, -v, -1}};
        for (int c = 0; c < 3; c++) {
            stored[i][c] = 1 + exr[face][c];
            expected[i][c] = 1 + (c == 0 ? -1 : 1) * gl[face][c]; // OpenEXR's X is to the left
        }
    }
    Buffer file = light_to_float_exr(&(LightPicture){SIZE, 6 * SIZE, stored[0]},
                                     (FloatExrOptions){.cube = true});
    ImageInfo info;
    Error error;
    check_ok(image_read_info(buffer_bytes(&file), &info, &error), error);
    assert_true(info.cubemap);
    g_auto(LightPicture) decoded = decode_light(file);
    for (int i = 0; i < 3 * COUNT; i++)
        assert_float_equal(decoded.rgb[i], expected[i / 3][i % 3], 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compression_is_read_in_rows_and_tiles),
        cmocka_unit_test(a_large_picture_is_read_by_several_threads),
        cmocka_unit_test(a_file_that_lacks_its_smaller_levels_is_refused),
        cmocka_unit_test(a_ripmap_is_read),
        cmocka_unit_test(luminance_is_read_with_and_without_chroma),
        cmocka_unit_test(windows_are_heeded),
        cmocka_unit_test(a_sun_stays_white_and_bad_values_stay_put),
        cmocka_unit_test(a_file_that_would_be_black_is_refused),
        cmocka_unit_test(aces_primaries_are_converted),
        cmocka_unit_test(a_cube_keeps_its_front_and_is_not_mirrored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
