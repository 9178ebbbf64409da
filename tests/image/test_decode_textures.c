// DDS, KTX and KTX 2, with Mesa for the blocks.
#include "tests/support/decoding.h"
#include "tests/support/texture_pixels.h"

// Where the fields are that these tests alter.
enum { DDS_FLAGS = 8, DDS_LEVELS = 28, DDS_PIXEL_FLAGS = 80, DDS_FOURCC = 84, DDS_MASKS = 92 };
enum { DDS_CAPS2 = 112, DDS_PIXELS = 128, DDS_DXGI = 128, DDS_MISC = 136, DDS_ARRAY_SIZE = 140 };
enum { KTX_TYPE = 16, KTX_TYPE_SIZE = 20, KTX_FACES = 52, KTX_LENGTH = 88 };
enum { KTX2_FORMAT = 12, KTX2_DEPTH = 28, KTX2_SCHEME = 44 };

// Each block of each face is of one colour.
static Picture blocky_picture(int width, int face_height, int faces, TexturePixels pixels) {
    Picture picture = sample_picture(width, face_height * faces);
    const PixelWriter *writer = &pixel_writers[pixels];
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < width; x++)
            memmove(picture_at(&picture, x, y),
                    picture_at(&picture, x - x % writer->block_width,
                               y - y % face_height % writer->block_height),
                    4);
    return picture;
}

static void check_round_trip(int width, int height, TextureOptions options) {
    static const double least_psnr[TEXTURE_PIXELS_COUNT] = {
        [AS_RGBA8] = EXACTLY,  [AS_BGRA8] = EXACTLY, [AS_RGB8] = EXACTLY,    [AS_RGB565] = 38,
        [AS_RGBA16] = EXACTLY, [AS_HALF] = 55,       [AS_FLOAT] = 55,        [AS_R11_G11_B10] = 48,
        [AS_RGB9_E5] = 55,     [AS_BC1] = 38,        [AS_BC3] = 38,          [AS_BC6H] = 45,
        [AS_BC7] = 48,         [AS_ETC2] = 35,       [AS_ASTC_6X5] = EXACTLY};
    g_auto(Picture) picture = blocky_picture(width, height, options.cube ? 6 : 1, options.pixels);
    g_autofree char *name =
        g_strdup_printf("pixels %d in container %d", options.pixels, options.container);
    check_decodes_to(picture_to_texture(&picture, options), &picture, least_psnr[options.pixels],
                     name);
}

static void every_kind_of_pixel_is_read_from_every_container(G_GNUC_UNUSED void **state) {
    for (Container container = IN_DDS; container <= IN_KTX2_ZLIB; container++)
        for (TexturePixels pixels = 0; pixels < TEXTURE_PIXELS_COUNT; pixels++)
            if (container_can_hold(container, pixels))
                check_round_trip(33, 18, (TextureOptions){container, pixels, .levels = 3});
}

static void a_cube_is_one_picture_with_any_count_of_levels(G_GNUC_UNUSED void **state) {
    const int counts[] = {0, 1, 3, 5};
    for (Container container = IN_DDS; container <= IN_KTX2_ZLIB; container++) {
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            check_round_trip(17, 17,
                             (TextureOptions){container, AS_RGBA8, true, .levels = counts[i]});
        check_round_trip(17, 17, (TextureOptions){container, AS_BC1, true, .levels = 5});
    }
}

static void large_pictures_are_read_in_pieces(G_GNUC_UNUSED void **state) {
    check_round_trip(1030, 1030, (TextureOptions){IN_KTX2_ZSTD, .pixels = AS_RGBA8});
    check_round_trip(220, 220, (TextureOptions){IN_KTX2_ZLIB, AS_FLOAT, .cube = true});
    check_round_trip(1001, 700, (TextureOptions){IN_KTX, .pixels = AS_ETC2});
    check_round_trip(1026, 1026, (TextureOptions){IN_DDS, AS_BC1, .cube = true});
    check_round_trip(20001, 9,
                     (TextureOptions){IN_DDS, .pixels = AS_BC1}); // wider than a texture may be
}

static void bc6h_keeps_bright_light(G_GNUC_UNUSED void **state) {
    LightPicture sun = {1, 1, (float[]){30000, 20000, 9000}};
    g_auto(LightPicture) decoded =
        decode_light(light_to_texture(&sun, (TextureOptions){IN_KTX2, .pixels = AS_BC6H}));
    for (int c = 0; c < 3; c++)
        assert_float_equal(decoded.rgb[c], sun.rgb[c], 0.02 * sun.rgb[c]);
}

static Buffer sample_texture(TextureOptions options) {
    g_auto(Picture) picture = sample_cube(5);
    return picture_to_texture(&picture, options);
}

static Buffer altered(TextureOptions options, size_t offset, uint32_t value) {
    Buffer file = sample_texture(options);
    set_number(&file, offset, value, 4);
    return file;
}

static void check_is_sample(Buffer file, const char *what) {
    g_auto(Picture) picture = sample_cube(5);
    check_decodes_to(file, &picture, 45, what);
}

static void a_cube_cut_in_any_level_is_refused(G_GNUC_UNUSED void **state) {
    for (Container container = IN_DDS; container <= IN_KTX2_ZLIB; container++)
        check_every_cut_refused(
            sample_texture((TextureOptions){container, AS_RGBA8, true, .levels = 3}), "a cube");
}

static void the_habits_of_dds_writers_are_understood(G_GNUC_UNUSED void **state) {
    TextureOptions cube = {IN_DDS, AS_RGB8, .cube = true},
                   dx10 = {IN_DDS_DX10, AS_HALF, .cube = true};
    check_is_sample(altered(cube, DDS_LEVELS, 3), "a count that the flags disown");
    check_is_sample(altered(dx10, DDS_ARRAY_SIZE, 6), "faces counted as cubes");
    check_is_sample(altered(dx10, DDS_CAPS2, 0), "a cube by the DX10 header alone");
    Buffer file = altered(dx10, DDS_CAPS2, 0);
    set_number(&file, DDS_MISC, 6ull << 32, 8);
    check_is_sample(file, "an array of six");

    file = sample_texture(cube);
    for (int row = 30; row > 0; row--)
        insert_bytes(&file, DDS_PIXELS + 15 * row, "", 1);
    check_is_sample(file, "padded rows");

    cube.levels = 3;
    check_is_sample(altered(cube, DDS_FLAGS, 0x1007), "levels without their flag");
}

static void the_habits_of_ktx_writers_are_understood(G_GNUC_UNUSED void **state) {
    check_is_sample(
        altered((TextureOptions){IN_KTX, AS_R11_G11_B10, .cube = true}, KTX_TYPE, 0x8C3A),
        "the internal format as the type");
    check_is_sample(altered((TextureOptions){IN_KTX, AS_HALF, .cube = true}, KTX_TYPE, 0),
                    "the internal format alone");
    TextureOptions cube = {IN_KTX, AS_RGB8, .cube = true};
    check_is_sample(sample_texture(cube), "padded rows");
    check_is_sample(altered(cube, KTX_LENGTH, 6 * 5 * 16), "the length of all six faces");
    cube.levels = 3;
    check_is_sample(altered(cube, KTX_LENGTH + 4 + 6 * 5 * 16, 2 * 2 * 3),
                    "a small level's length without its padding");

    Buffer file = altered((TextureOptions){IN_KTX, AS_FLOAT, .cube = true}, KTX_TYPE_SIZE, 4);
    for (size_t at = 12; at < file.size; at += 4)
        set_number(&file, at, GUINT32_SWAP_LE_BE(*(uint32_t *)(file.data + at)), 4);
    check_is_sample(file, "big-endian");
}

static void ktx_orientation_is_heeded_in_each_face(G_GNUC_UNUSED void **state) {
    g_auto(Picture) upright = sample_cube(5);
    g_auto(Picture) stored = picture_new(5, 30);
    for (int y = 0; y < 30; y++)
        memcpy(picture_at(&stored, 0, y), picture_at(&upright, 0, y / 5 * 5 + 4 - y % 5), 4 * 5);
    check_is_sample(
        picture_to_texture(&stored, (TextureOptions){IN_KTX, AS_RGBA8, true, 1, "S=r,T=u"}), "up");
    check_is_sample(picture_to_texture(&stored, (TextureOptions){IN_KTX2, AS_RGBA8, true, 1, "ru"}),
                    "up");
    check_is_sample(sample_texture((TextureOptions){IN_KTX, AS_RGBA8, true, 1, "S=r,T=d"}), "down");
}

static void one_channel_is_grey(G_GNUC_UNUSED void **state) {
    g_auto(Picture) grey = picture_new(4, 4);
    memset(grey.rgba, 90, 4 * 4 * 4);
    Buffer file = picture_to_texture(&grey, (TextureOptions){IN_DDS, .pixels = AS_RGB8});
    set_number(&file, DDS_PIXEL_FLAGS, 0x20000, 4);
    set_number(&file, DDS_MASKS + 4, 0, 8);
    check_decodes_to(file, &grey, EXACTLY, "luminance");
    file = picture_to_texture(&grey, (TextureOptions){IN_DDS, .pixels = AS_BC1});
    memcpy(file.data + DDS_FOURCC, "ATI1", 4);
    set_number(&file, DDS_PIXELS, 90, 8);
    check_decodes_to(file, &grey, EXACTLY, "BC4");
}

static void astc_that_would_be_magenta_is_refused_unless_it_is(G_GNUC_UNUSED void **state) {
    LightPicture magenta = {1, 1, (float[]){1, 0, 1}};
    TextureOptions options = {IN_KTX2, .pixels = AS_ASTC_6X5};
    Picture expected = {1, 1, (uint8_t[]){255, 0, 255, 255}};
    check_decodes_to(light_to_texture(&magenta, options), &expected, EXACTLY, "magenta");
    Buffer file = light_to_texture(&magenta, options);
    file.data[file.size - 15] |= 2; // the block's HDR bit
    check_file_refused(file, ERROR_UNSUPPORTED_FORMAT, "HDR or broken ASTC");
}

static void what_cannot_be_shown_is_refused_with_its_cause(G_GNUC_UNUSED void **state) {
    static const struct {
        Container container;
        ErrorCode code;
        uint32_t offset, value;
        const char *words;
    } cases[] = {
        {IN_DDS, ERROR_BAD_IMAGE, DDS_CAPS2, 0x7E00, "holds 5 faces"},
        {IN_DDS, ERROR_BAD_IMAGE, DDS_LEVELS, 4, "claims 4 levels"},
        {IN_DDS, ERROR_UNSUPPORTED_FORMAT, DDS_PIXEL_FLAGS, 0x2, "no colour"},
        {IN_DDS_DX10, ERROR_UNSUPPORTED_FORMAT, DDS_FOURCC, 0xFF595559, "FourCC YUY?"},
        {IN_DDS_DX10, ERROR_UNSUPPORTED_FORMAT, DDS_DXGI, 65, "DXGI format 65"},
        {IN_DDS_DX10, ERROR_UNSUPPORTED_FORMAT, DDS_ARRAY_SIZE, 2, "array of 2"},
        {IN_KTX, ERROR_UNSUPPORTED_FORMAT, KTX_TYPE, 0x1404, "OpenGL format 0x8058"},
        {IN_KTX, ERROR_BAD_IMAGE, KTX_FACES, 7, "holds 7 faces"},
        {IN_KTX, ERROR_BAD_IMAGE, KTX_LENGTH, 96, "does not fit"},
        {IN_KTX2, ERROR_UNSUPPORTED_FORMAT, KTX2_FORMAT, 0, "Basis Universal"},
        {IN_KTX2, ERROR_UNSUPPORTED_FORMAT, KTX2_SCHEME, 1, "Basis Universal"},
        {IN_KTX2, ERROR_UNSUPPORTED_FORMAT, KTX2_DEPTH, 4, "volume"},
        {IN_KTX2, ERROR_BAD_IMAGE, KTX2_FORMAT, 97, "does not fit"},
        {IN_KTX2_ZSTD, ERROR_BAD_IMAGE, KTX2_FORMAT, 97, "do not decompress"},
        {IN_KTX2_ZSTD, ERROR_BAD_IMAGE, KTX2_FORMAT, 23, "do not end as they should"},
        {IN_KTX2_ZLIB, ERROR_BAD_IMAGE, KTX2_SCHEME, 2, "do not decompress"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_file_refused(altered((TextureOptions){cases[i].container, AS_RGBA8, .cube = true},
                                   cases[i].offset, cases[i].value),
                           cases[i].code, cases[i].words);
    Buffer file = sample_texture((TextureOptions){.container = IN_KTX2_ZLIB});
    file.data[file.size - 1] ^= 1; // the checksum
    check_file_refused(file, ERROR_BAD_IMAGE, "damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_pixel_is_read_from_every_container),
        cmocka_unit_test(a_cube_is_one_picture_with_any_count_of_levels),
        cmocka_unit_test(large_pictures_are_read_in_pieces),
        cmocka_unit_test(bc6h_keeps_bright_light),
        cmocka_unit_test(a_cube_cut_in_any_level_is_refused),
        cmocka_unit_test(the_habits_of_dds_writers_are_understood),
        cmocka_unit_test(the_habits_of_ktx_writers_are_understood),
        cmocka_unit_test(ktx_orientation_is_heeded_in_each_face),
        cmocka_unit_test(one_channel_is_grey),
        cmocka_unit_test(astc_that_would_be_magenta_is_refused_unless_it_is),
        cmocka_unit_test(what_cannot_be_shown_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
