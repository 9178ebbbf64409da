// TGA, BMP and WebP.
#include <webp/encode.h>
#include <webp/mux.h>

#include "tests/support/decoding.h"

#define BYTES(text) ((Bytes){(const uint8_t *)(text), sizeof(text) - 1})

// From one letter to a pixel: red, green, blue, white or black.
static Picture picture_of_letters(int width, const char *letters) {
    Picture picture = picture_new(width, (int)strlen(letters) / width);
    for (int i = 0; letters[i]; i++)
        for (int c = 0; c < 3; c++)
            picture.rgba[4 * i + c] = letters[i] == "RGB"[c] || letters[i] == 'W' ? 255 : 0;
    return picture;
}

static Buffer file_of(Bytes bytes) {
    Buffer file = {0};
    put_bytes(&file, bytes.data, bytes.size);
    return file;
}

static void check_letters(Buffer file, int width, const char *letters, const char *what) {
    g_auto(Picture) expected = picture_of_letters(width, letters);
    check_every_cut_refused(file_of(buffer_bytes(&file)), what);
    check_decodes_to(file, &expected, EXACTLY, what);
}

static void tga_of_every_origin_is_one_picture(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(301, 7);
    for (int i = 0; i < 301 * 7; i++)
        picture.rgba[4 * i + 3] = 0;
    for (int bits = 0; bits < 16; bits++)
        check_decodes_to(
            picture_to_tga(&picture, (TgaOptions){bits & 1, bits & 2, bits & 4, bits & 8}),
            &picture, EXACTLY, "TGA");
}

static void tga_of_few_bits_is_read(G_GNUC_UNUSED void **state) {
    check_letters(file_of(BYTES("\2\1\1\0\0\2\0\x18\0\0\0\0\3\0\1\0\x08\0id"
                                "\0\0\xFF\xFF\0\0"
                                "\1\0\1")),
                  3, "BRB", "a colour map");
    check_letters(file_of(BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x10\1"
                                "\0\x7C\xE0\3")),
                  1, "GR", "16 bits");
    check_letters(file_of(BYTES("\0\0\x0B\0\0\0\0\0\0\0\0\0\2\0\2\0\x08\x20"
                                "\x82\xFF\0\0")),
                  2, "WWWK", "grey, with a run across rows");
    check_file_refused(file_of(BYTES("\0\1\1\5\0\1\0\x18\0\0\0\0\1\0\1\0\x08\0"
                                     "\0\0\xFF"
                                     "\5")),
                       ERROR_UNSUPPORTED_FORMAT, "colour map");
}

typedef struct {
    int header_bytes, width, height, bits, compression;
    Bytes table; // masks, or whatever else comes before the pixels
    Bytes pixels;
} Bmp;

static Buffer write_bmp(Bmp bmp) {
    Buffer file = file_of(BYTES("BM\0\0\0\0\0\0\0\0\0\0\0\0"));
    int side_bytes = bmp.header_bytes == 12 ? 2 : 4;
    put_number(&file, bmp.header_bytes, 4);
    put_number(&file, bmp.width, side_bytes);
    put_number(&file, bmp.height, side_bytes);
    put_number(&file, 1 | bmp.bits << 16, 4);
    if (bmp.header_bytes > 12)
        put_number(&file, bmp.compression, 24);
    put_bytes(&file, bmp.table.data, bmp.table.size);
    put_number(&file, 0, MAX(14 + bmp.header_bytes - (int)file.size, 0));
    set_number(&file, 10, file.size, 4);
    put_bytes(&file, bmp.pixels.data, bmp.pixels.size);
    return file;
}

#define PALETTE                                                                                    \
    BYTES("\0\0\0\0"                                                                               \
          "\0\0\xFF\0"                                                                             \
          "\0\xFF\0\0"                                                                             \
          "\xFF\0\0\0")

static void bmp_of_every_header_and_depth_is_read(G_GNUC_UNUSED void **state) {
    Bytes rows = BYTES("\0\0\xFF\0"
                       "\0\xFF\0\0"),
          masks = BYTES("\0\xF8\0\0"
                        "\xE0\7\0\0"
                        "\x1F\0\0\0");
    check_letters(write_bmp((Bmp){40, 1, -2, 24, .pixels = rows}), 1, "RG", "from the top");
    check_letters(write_bmp((Bmp){40, 1, 2, 24, 0, BYTES("a gap"), rows}), 1, "GR", "a gap");
    check_letters(write_bmp((Bmp){124, 1, 2, 32, .pixels = rows}), 1, "GR", "version 5");
    check_letters(write_bmp((Bmp){40, 3, 1, 1, 0, PALETTE, BYTES("\xA0\0\0\0")}), 3, "RKR",
                  "1 bit");
    check_letters(write_bmp((Bmp){40, 3, 1, 4, 0, PALETTE, BYTES("\x32\x10\0\0")}), 3, "BGR",
                  "4 bits");
    check_letters(write_bmp((Bmp){12, 2, 1, 8, 0, BYTES("\0\0\xFF\xFF\0\0"), BYTES("\1\0\0\0")}), 2,
                  "BR", "OS/2");
    const int header_sizes[] = {40, 52, 56, 108, 124};
    for (size_t i = 0; i < G_N_ELEMENTS(header_sizes); i++)
        check_letters(write_bmp((Bmp){header_sizes[i], 2, 1, 16, 3, masks, BYTES("\xE0\7\0\xF8")}),
                      2, "GR", "565");
    check_file_refused(write_bmp((Bmp){40, 1, 1, 0, 4, .pixels = rows}), ERROR_UNSUPPORTED_FORMAT,
                       "compression 4");
}

static void bmp_runs_are_expanded(G_GNUC_UNUSED void **state) {
    Bytes bytes = BYTES("\2\1"
                        "\0\3\2\3\2\0"
                        "\0\0"
                        "\0\2\3\0"
                        "\2\3"
                        "\0\1");
    check_letters(write_bmp((Bmp){40, 5, 2, 8, 1, PALETTE, bytes}), 5,
                  "KKKBB"
                  "RRGBG",
                  "RLE8");
    Bytes nibbles = BYTES("\3\x12"
                          "\0\3\x33\x10"
                          "\0\1");
    check_letters(write_bmp((Bmp){40, 6, 1, 4, 2, PALETTE, nibbles}), 6, "RGRBBR", "RLE4");
}

static void webp_is_read_lossy_and_with_alpha(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(80, 60);
    for (int i = 0; i < 80 * 60; i++)
        picture.rgba[4 * i + 3] = 100;
    check_decodes_to(picture_to_webp(&picture), &picture, EXACTLY, "lossless");
    Buffer file = {0};
    file.size = file.capacity = WebPEncodeRGBA(picture.rgba, 80, 60, 4 * 80, 95, &file.data);
    check_every_cut_refused(file_of(buffer_bytes(&file)), "lossy");
    check_decodes_to(file, &picture, 38, "lossy");
}

static void webp_orientation_is_heeded(G_GNUC_UNUSED void **state) {
    g_auto(Picture) upright = sample_picture(20, 10);
    g_auto(Picture) stored = picture_as_stored(&upright, 6);
    Buffer file = picture_to_webp(&stored);
    insert_webp_chunk(&file, "EXIF", exif_of_orientation(6));
    check_decodes_to(file, &upright, EXACTLY, "on its side");
}

static void animated_webp_is_refused(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(20, 10);
    Buffer file = picture_to_webp(&picture);
    insert_webp_chunk(&file, "EXIF", exif_of_orientation(1));
    file.data[20] |= ANIMATION_FLAG;
    check_file_refused(file, ERROR_UNSUPPORTED_FORMAT, "is a WebP that is animated");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tga_of_every_origin_is_one_picture),
        cmocka_unit_test(tga_of_few_bits_is_read),
        cmocka_unit_test(bmp_of_every_header_and_depth_is_read),
        cmocka_unit_test(bmp_runs_are_expanded),
        cmocka_unit_test(webp_is_read_lossy_and_with_alpha),
        cmocka_unit_test(webp_orientation_is_heeded),
        cmocka_unit_test(animated_webp_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
