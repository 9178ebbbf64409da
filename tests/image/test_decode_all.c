// What holds for every format.
#include "tests/support/decoding.h"

static void one_picture_in_every_format_is_one_picture(G_GNUC_UNUSED void **state) {
    const int sizes[][2] = {{1, 1}, {33, 33}, {64, 32}, {301, 47}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_auto(Picture) picture = sample_picture(sizes[i][0], sizes[i][1]);
        for (const SavedFormat *format = saved_formats; format->name; format++)
            check_decodes_to(save_as(format, &picture, false), &picture, format->least_psnr,
                             format->name);
    }
}

static void headers_tell_size_and_kind(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_cube(5);
    for (const SavedFormat *format = saved_formats; format->name; format++) {
        AUTO_BUFFER Buffer file = save_as(format, &picture, format->cubes);
        ImageInfo info;
        Error error;
        check_ok(image_read_info(buffer_bytes(&file), &info, &error), error);
        check_contains(format->name, info.format);
        assert_int_equal(info.width, 5);
        assert_int_equal(info.height, 30);
        assert_int_equal(info.hdr, format->hdr);
        assert_int_equal(info.cubemap, format->cubes);
        assert_int_equal(info.lossy, strcmp(info.format, "JPEG") == 0);
        assert_false(info.needs_blocks);
    }
}

static void a_file_cut_anywhere_is_refused(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(9, 5);
    for (const SavedFormat *format = saved_formats; format->name; format++)
        check_every_cut_refused(save_as(format, &picture, false), format->name);
}

static void bytes_after_the_picture_are_ignored(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(40, 30);
    for (const SavedFormat *format = saved_formats; format->name; format++) {
        Buffer file = save_as(format, &picture, false);
        put_bytes(&file, "\0\0\0\0\0\0\0\0TRUEVISION-XFILE.", 26);
        check_decodes_to(file, &picture, format->least_psnr, format->name);
    }
}

static Buffer with_size(Buffer file, size_t offset, int bytes, uint32_t side) {
    set_number(&file, offset, side, bytes);
    set_number(&file, offset + bytes, side, bytes);
    return file;
}

static void absurd_sizes_are_refused_from_the_header(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(8, 8);
    g_auto(LightPicture) light = light_of_picture(&picture);
    Buffer files[] = {
        with_size(picture_to_png(&picture), 16, 4, GUINT32_TO_BE(60000)),
        with_size(picture_to_tga(&picture, (TgaOptions){0}), 12, 2, 60000),
        with_size(picture_to_bmp(&picture), 18, 4, 60000),
        with_size(picture_to_texture(&picture, (TextureOptions){.container = IN_DDS}), 12, 4,
                  60000),
        with_size(picture_to_texture(&picture, (TextureOptions){.container = IN_KTX}), 36, 4,
                  60000),
        with_size(picture_to_texture(&picture, (TextureOptions){.container = IN_KTX2}), 20, 4,
                  60000),
        light_to_radiance(&light, (RadianceOptions){.header = "#?RGBE\n\n-Y 60000 +X 60000\n"}),
        light_to_exr(&light, (ExrOptions){.frame = {0, 0, 60000, 60000}}),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        check_file_refused(files[i], ERROR_TOO_LARGE, "60000x60000");
    check_file_refused(with_size(picture_to_bmp(&picture), 18, 4, 0), ERROR_BAD_IMAGE, "0x0");
}

#define START(text) text, sizeof(text) - 1

static void other_files_are_named_and_refused(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *start;
        size_t size;
        const char *words;
    } files[] = {
        {START("GIF89a"), "is a GIF, which is not supported: save it as PNG"},
        {START("II*\0"), "a TIFF"},
        {START("MM\0*"), "a TIFF"},
        {START("8BPS"), "a Photoshop document"},
        {START("\0\0\0\x1C"
               "ftypavif"),
         "an AVIF"},
        {START("\0\0\0\x18"
               "ftypheic"),
         "a HEIC"},
        {START("Rar!\x1A\7"), "save it as a zip"},
        {START("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
        {START("BMW skies, by the authors\n"), "supported format (PNG, JPEG"},
        {START("DDS files are in the other folder\n"), "supported format"},
        {START("#?? what is this\n"), "supported format"},
        {START("\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n  "), "supported format"},
        {START("\0\0\0\1Bud1"), "supported format"},                                 // .DS_Store
        {START("\0\5\x16\7\0\2\0\0Mac OS X        "), "supported format"},           // ._ files
        {START("\0\0\2\0\1\0\x20\x20\0\0\0\0\0\0\xA8\x10\0\0"), "supported format"}, // a cursor
        {START("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), "supported format"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        Buffer file = {0};
        put_bytes(&file, files[i].start, files[i].size);
        put_number(&file, 0x2020202020202020, 40);
        assert_false(image_is_known(buffer_bytes(&file)));
        check_file_refused(file, ERROR_UNSUPPORTED_FORMAT, files[i].words);
    }
    check_file_refused((Buffer){0}, ERROR_BAD_IMAGE, "is empty");
}

static void a_name_in_place_of_a_file_is_pointed_out(G_GNUC_UNUSED void **state) {
    static const char name[] = "my skies/back.png";
    Buffer file = {0};
    put_bytes(&file, name, strlen(name));
    check_file_refused(file, ERROR_UNSUPPORTED_FORMAT, "put @ before its name");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_picture_in_every_format_is_one_picture),
        cmocka_unit_test(headers_tell_size_and_kind),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(bytes_after_the_picture_are_ignored),
        cmocka_unit_test(absurd_sizes_are_refused_from_the_header),
        cmocka_unit_test(other_files_are_named_and_refused),
        cmocka_unit_test(a_name_in_place_of_a_file_is_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
