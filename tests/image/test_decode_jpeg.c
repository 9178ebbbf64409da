#include <turbojpeg.h>

#include "tests/support/decoding.h"

static void check_as_turbojpeg_reads_it(Buffer file, const char *what) {
    g_auto(Picture) expected = picture_decode(buffer_bytes(&file));
    check_decodes_to(file, &expected, EXACTLY, what);
}

static void every_sampling_is_read_baseline_and_progressive(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(67, 45);
    for (int sampling = 0; sampling < TJ_NUMSAMP; sampling++) {
        check_as_turbojpeg_reads_it(picture_to_jpeg_as(&picture, TJPF_RGBA, sampling, 0),
                                    "baseline");
        check_as_turbojpeg_reads_it(
            picture_to_jpeg_as(&picture, TJPF_RGBA, sampling, TJFLAG_PROGRESSIVE), "progressive");
    }
}

static void a_picture_read_in_bands_shows_no_join(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = picture_new(2999, 2101);
    for (size_t i = 0; i < 4 * (size_t)picture.width * picture.height; i++)
        picture.rgba[i] = i % 4 * 40 * (i / 4 / picture.width) + i / 64;
    check_as_turbojpeg_reads_it(picture_to_jpeg_as(&picture, TJPF_RGBA, TJSAMP_444, 0), "4:4:4");
    Buffer file = picture_to_jpeg_as(&picture, TJPF_RGBA, TJSAMP_420, 0), cut = {0};
    put_bytes(&cut, file.data, file.size - 1000);
    check_as_turbojpeg_reads_it(file, "4:2:0");
    check_file_refused(cut, ERROR_BAD_IMAGE, "ends early");
}

static void cmyk_is_converted(G_GNUC_UNUSED void **state) {
    g_auto(Picture) inks = sample_picture(40, 30);
    g_auto(Picture) expected = sample_picture(40, 30);
    for (int i = 0; i < 4 * 40 * 30; i++) {
        if (i % 4 == 3)
            inks.rgba[i] = 204; // a fifth of black
        else
            expected.rgba[i] = expected.rgba[i] * 4 / 5;
    }
    check_decodes_to(picture_to_jpeg_as(&inks, TJPF_CMYK, TJSAMP_444, 0), &expected, 40, "CMYK");
}

static void every_exif_orientation_comes_upright(G_GNUC_UNUSED void **state) {
    g_auto(Picture) upright = sample_picture(75, 37);
    for (int orientation = 1; orientation <= 8; orientation++)
        check_decodes_to(picture_to_turned_jpeg(&upright, orientation), &upright, 44, "turned");
}

static Buffer sample_jpeg(int flags) {
    g_auto(Picture) picture = sample_picture(64, 64);
    return picture_to_jpeg_as(&picture, TJPF_RGBA, TJSAMP_420, flags);
}

static size_t find_marker(const Buffer *file, uint8_t marker) {
    const uint8_t *at = memmem(file->data, file->size, (uint8_t[]){0xFF, marker}, 2);
    assert_non_null(at);
    return at - file->data;
}

static void a_cut_file_is_refused_even_with_an_end_marker(G_GNUC_UNUSED void **state) {
    check_every_cut_refused(sample_jpeg(TJFLAG_PROGRESSIVE), "progressive");
    const int flags[] = {0, TJFLAG_PROGRESSIVE};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        Buffer file = sample_jpeg(flags[i]);
        file.size = find_marker(&file, 0xDA) + 30;
        put_bytes(&file, "\xFF\xD9", 2);
        check_file_refused(file, ERROR_BAD_IMAGE, "is a JPEG that ends early");
    }
}

static void an_untidy_file_is_read_but_hides_no_damage(G_GNUC_UNUSED void **state) {
    g_auto(Picture) expected = decode_picture(sample_jpeg(0));
    Buffer file = sample_jpeg(0), cut = {0};
    insert_bytes(&file, find_marker(&file, 0xDB), "stray", 5);
    file.data[find_marker(&file, 0xDA) + 12] = 0; // the last coefficient, as some phones have it
    put_bytes(&cut, file.data, file.size - 40);
    insert_bytes(&file, file.size - 2, (uint8_t[200]){0}, 200);
    check_decodes_to(file, &expected, EXACTLY, "untidy");
    check_file_refused(cut, ERROR_BAD_IMAGE, "ends early");

    file = sample_jpeg(0);
    g_autofree char *left_over = g_strnfill(200, 'x');
    insert_bytes(&file, file.size - 2, left_over, 200);
    check_file_refused(file, ERROR_BAD_IMAGE, "damaged");
}

static void endless_scans_are_refused(G_GNUC_UNUSED void **state) {
    g_auto(Picture) black = picture_new(8, 8);
    Buffer file = picture_to_jpeg_as(&black, TJPF_RGBA, TJSAMP_GRAY, TJFLAG_PROGRESSIVE);
    // With no bits held back, the first scan may be repeated.
    size_t first = find_marker(&file, 0xDA);
    file.data[first + 9] = 0;
    AUTO_BUFFER Buffer scan = {0};
    const uint8_t *next_table = memmem(file.data + first, file.size - first, "\xFF\xC4", 2);
    put_bytes(&scan, file.data + first, next_table - file.data - first);
    file.size = first;
    for (int i = 0; i < 500; i++)
        put_bytes(&file, scan.data, scan.size);
    put_bytes(&file, "\xFF\xD9", 2);
    check_file_refused(file, ERROR_BAD_IMAGE, "scans");
}

static void twelve_bits_are_refused_by_name(G_GNUC_UNUSED void **state) {
    Buffer file = sample_jpeg(0);
    file.data[find_marker(&file, 0xC0) + 4] = 12;
    check_file_refused(file, ERROR_UNSUPPORTED_FORMAT, "over 8 bits");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sampling_is_read_baseline_and_progressive),
        cmocka_unit_test(a_picture_read_in_bands_shows_no_join),
        cmocka_unit_test(cmyk_is_converted),
        cmocka_unit_test(every_exif_orientation_comes_upright),
        cmocka_unit_test(a_cut_file_is_refused_even_with_an_end_marker),
        cmocka_unit_test(an_untidy_file_is_read_but_hides_no_damage),
        cmocka_unit_test(endless_scans_are_refused),
        cmocka_unit_test(twelve_bits_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
