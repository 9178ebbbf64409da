#include <png.h>
#include <zlib.h>

#include "tests/support/decoding.h"

enum { WIDTH = 19, HEIGHT = 13, AFTER_HEADER = 33 };

typedef struct {
    int color_type, depth;
    bool interlaced, transparency;
} Kind;

static void append(png_structp png, png_bytep data, size_t size) {
    put_bytes(png_get_io_ptr(png), data, size);
}

static png_color palette_color(int index) {
    return (png_color){255 - index, 7 * index, 90 + 31 * index};
}

// Random samples, one or two bytes to each, and the picture that they stand for.
static Picture fill_row_samples(Kind kind, int channels, uint8_t rows[HEIGHT][8 * WIDTH]) {
    g_autoptr(GRand) random = g_rand_new_with_seed(kind.depth);
    Picture expected = picture_new(WIDTH, HEIGHT);
    int most = (1 << kind.depth) - 1;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH, samples[4] = {0};
        for (int c = 0; c < channels; c++) {
            int at = x * channels + c;
            samples[c] = g_rand_int_range(random, 0, most + 1);
            if (kind.depth == 16)
                png_save_uint_16(&rows[y][2 * at], samples[c]);
            else
                rows[y][at] = samples[c];
        }
        png_color color = palette_color(samples[0]);
        for (int c = 0; c < 3; c++)
            picture_at(&expected, x, y)[c] =
                kind.color_type == PNG_COLOR_TYPE_PALETTE
                    ? (uint8_t[]){color.red, color.green, color.blue}[c]
                    : (255 * samples[channels < 3 ? 0 : c] + most / 2) / most;
    }
    return expected;
}

static void check_kind(Kind kind) {
    Buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, NULL);
    png_set_IHDR(png, info, WIDTH, HEIGHT, kind.depth, kind.color_type, kind.interlaced, 0, 0);
    png_color palette[256];
    for (int i = 0; i < 256; i++)
        palette[i] = palette_color(i);
    if (kind.color_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 1 << kind.depth);
    if (kind.transparency && !(kind.color_type & PNG_COLOR_MASK_ALPHA))
        png_set_tRNS(png, info, (png_byte[]){0}, 1, &(png_color_16){0});
    uint8_t rows[HEIGHT][8 * WIDTH], *pointers[HEIGHT];
    g_auto(Picture) expected = fill_row_samples(kind, png_get_channels(png, info), rows);
    for (int y = 0; y < HEIGHT; y++)
        pointers[y] = rows[y];
    png_set_rows(png, info, pointers);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    g_autofree char *name = g_strdup_printf("type %d at %d bits", kind.color_type, kind.depth);
    check_decodes_to(file, &expected, EXACTLY, name);
}

static void every_kind_in_the_specification_is_read(G_GNUC_UNUSED void **state) {
    // Colour types, with their least and greatest depths.
    const int types[][3] = {{0, 1, 16}, {2, 8, 16}, {3, 1, 8}, {4, 8, 16}, {6, 8, 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        for (int depth = types[i][1]; depth <= types[i][2]; depth *= 2)
            for (int extras = 0; extras < 4; extras++)
                check_kind((Kind){types[i][0], depth, extras & 1, extras & 2});
}

static Buffer sample_png(void) {
    g_auto(Picture) picture = sample_picture(WIDTH, HEIGHT);
    return picture_to_png(&picture);
}

static void a_wrong_checksum_matters_only_where_the_picture_is(G_GNUC_UNUSED void **state) {
    Buffer file = sample_png();
    file.data[file.size - 13] ^= 1; // the last of the pixels' chunk
    check_file_refused(file, ERROR_BAD_IMAGE, "is a PNG that is damaged: a checksum is wrong");

    g_auto(Picture) picture = sample_picture(WIDTH, HEIGHT);
    file = sample_png();
    insert_bytes(&file, AFTER_HEADER, "\0\0\0\3tEXta\0bnone", 15);
    check_decodes_to(file, &picture, EXACTLY, "a remark with a wrong checksum");
}

static Buffer with_height(Buffer file, uint32_t height) {
    png_save_uint_32(file.data + 20, height);
    png_save_uint_32(file.data + 29, crc32(0, file.data + 12, 17));
    return file;
}

static void too_few_rows_or_far_too_many_are_refused(G_GNUC_UNUSED void **state) {
    check_file_refused(with_height(sample_png(), HEIGHT + 1), ERROR_BAD_IMAGE, "damaged");
    g_auto(Picture) large = picture_new(1000, 1000);
    check_file_refused(with_height(picture_to_png(&large), 1), ERROR_BAD_IMAGE, "decompress");
}

static void exif_orientation_is_heeded(G_GNUC_UNUSED void **state) {
    g_auto(Picture) upright = sample_picture(WIDTH, HEIGHT);
    g_auto(Picture) stored = picture_as_stored(&upright, 8);
    Buffer file = picture_to_png(&stored);
    insert_png_chunk(&file, "eXIf", exif_of_orientation(8));
    check_decodes_to(file, &upright, EXACTLY, "on its side");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_in_the_specification_is_read),
        cmocka_unit_test(a_wrong_checksum_matters_only_where_the_picture_is),
        cmocka_unit_test(too_few_rows_or_far_too_many_are_refused),
        cmocka_unit_test(exif_orientation_is_heeded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
