#include <math.h>
#include <png.h>
#include <zlib.h>

#include "tests/support/check.h"
#include "tests/support/encoding.h"
#include "tests/support/pictures.h"

// One channel of one pixel. `left` is the same channel of the pixel before.
typedef struct {
    int x, y, channel;
    uint8_t left;
    GRand *random;
} Spot;

typedef uint8_t Pattern(Spot spot);

static uint8_t black(Spot spot) {
    (void)spot;
    return 0;
}

static uint8_t noise(Spot spot) {
    return g_rand_int(spot.random);
}

static uint8_t gradient(Spot spot) {
    return 128 + 100 * sin(spot.x * 0.0007 * (spot.channel + 1) + spot.y * 0.003);
}

static uint8_t photograph(Spot spot) {
    return gradient(spot) + g_rand_int_range(spot.random, -3, 4);
}

// Its channels step together, which run-length coding gains from unless the filter does better.
static uint8_t magnified_clouds(Spot spot) {
    return 100 + 20 * spot.channel + 9 * sin(spot.x / 11.0 + 2 * sin(spot.y / 17.0)) +
           7 * sin(spot.y / 13.0 + 2 * sin(spot.x / 19.0));
}

// Rows that repeat choose Paeth, which then meets every kind of neighbour.
static uint8_t noise_under_copies(Spot spot) {
    return spot.y % 16 < 2 ? spot.x * 77 + spot.channel : noise(spot);
}

static uint8_t stars(Spot spot) {
    return g_rand_int_range(spot.random, 0, 500) ? 0 : noise(spot);
}

static uint8_t cartoon(Spot spot) {
    return (int)hypot(spot.x - 200, spot.y - 100) / 90 * (50 + 30 * spot.channel);
}

// Each step is half as likely as the last, so the best code is deeper than deflate allows.
static uint8_t skewed_steps(Spot spot) {
    return spot.left + __builtin_ctz(g_rand_int(spot.random) | 1u << 31);
}

// Bytes so rare that a sample misses them, many in a row.
static uint8_t rare_bursts(Spot spot) {
    return spot.y % 97 == 50 && spot.x < 8 ? noise(spot) : spot.left + 1;
}

// One step in each row, further along each time, so that runs of every length occur.
static uint8_t diagonal(Spot spot) {
    return spot.channel == spot.y % 3 && spot.x > spot.y / 3 ? 200 : 0;
}

// With alpha, a run in every other word: the most that a band can hold.
static uint8_t dense_runs(Spot spot) {
    return spot.left + (spot.channel == 0 && spot.x % 4 == 0);
}

static uint8_t sky_over_ground(Spot spot) {
    return spot.y % 200 < 120 ? cartoon(spot) : noise(spot);
}

static Pattern *const patterns[] = {black,
                                    noise,
                                    gradient,
                                    photograph,
                                    stars,
                                    cartoon,
                                    skewed_steps,
                                    rare_bursts,
                                    diagonal,
                                    dense_runs,
                                    sky_over_ground,
                                    magnified_clouds,
                                    noise_under_copies};

static Picture paint(Pattern *pattern, int width, int height) {
    g_autoptr(GRand) random = g_rand_new_with_seed(width * 8192 + height);
    Picture picture = picture_new(width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            uint8_t *pixel = picture_at(&picture, x, y);
            for (int channel = 0; channel < 4; channel++)
                pixel[channel] = pattern((Spot){x, y, channel, x ? pixel[channel - 4] : 0, random});
        }
    }
    return picture;
}

static Buffer encode(const Picture *picture, bool alpha, int strip) {
    EncodeOptions options = {.width = picture->width, .height = picture->height, .alpha = alpha};
    return encode_in_strips(&options, picture->rgba, strip);
}

static uint32_t number_at(const uint8_t *bytes) {
    return png_get_uint_32(bytes);
}

// libpng forgives a wrong Adler checksum and spare data, and never reads the last chunk.
static void check_structure(Buffer file, size_t filtered_size) {
    g_autoptr(GString) types = g_string_new("");
    size_t at = 8;
    while (at < file.size) {
        const uint8_t *type = file.data + at + 4, *data = type + 4;
        uLong size = number_at(file.data + at);
        assert_int_equal(number_at(data + size), crc32(0, type, size + 4));
        g_string_append_len(types, (const char *)type, 4);
        if (memcmp(type, "IDAT", 4) == 0) {
            g_autofree uint8_t *filtered = g_malloc(filtered_size);
            uLong read = size, written = filtered_size;
            assert_int_equal(uncompress2(filtered, &written, data, &read), Z_OK);
            assert_true(read == size && written == filtered_size);
        }
        at += 12 + size;
    }
    assert_int_equal(at, file.size);
    assert_string_equal(types->str, "IHDRIDATIEND");
}

static void check_round_trips(int width, int height, bool alpha) {
    for (size_t pattern = 0; pattern < G_N_ELEMENTS(patterns); pattern++) {
        g_auto(Picture) picture = paint(patterns[pattern], width, height);
        Buffer file = encode(&picture, alpha, 1 + height / 3);
        check_structure(file, (1 + (size_t)width * (alpha ? 4 : 3)) * height);
        g_auto(Picture) decoded = picture_decode(buffer_bytes(&file));
        for (size_t i = 0; i < (size_t)width * height * 4; i++)
            check(decoded.rgba[i] == (alpha || i % 4 < 3 ? picture.rgba[i] : 255),
                  "pattern %zu at %dx%d differs at byte %zu", pattern, width, height, i);
        buffer_free(&file);
    }
}

static void small_pictures_come_back_exactly(void **state) {
    (void)state;
    for (int width = 1; width <= 40; width++) {
        for (int height = 1; height <= 3; height++) {
            check_round_trips(width, height, false);
            check_round_trips(width, height, true);
        }
    }
}

static void large_and_thin_pictures_come_back_exactly(void **state) {
    (void)state;
    // Rows of 341 pixels are 1024 bytes, so 256 of them fill a band to its last byte.
    const int sizes[][2] = {{1, 8192}, {8192, 1}, {8191, 23}, {341, 256}, {341, 257}, {333, 801}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        check_round_trips(sizes[i][0], sizes[i][1], false);
        check_round_trips(sizes[i][0], sizes[i][1], true);
    }
}

static void the_height_of_strips_changes_nothing(void **state) {
    (void)state;
    g_auto(Picture) picture = paint(magnified_clouds, 500, 400);
    Buffer whole = encode(&picture, false, 400), by_rows = encode(&picture, false, 1);
    assert_int_equal(whole.size, by_rows.size);
    assert_memory_equal(whole.data, by_rows.data, whole.size);
    buffer_free(&whole);
    buffer_free(&by_rows);
}

static void count_output(png_structp png, png_bytep data, size_t size) {
    (void)data;
    *(size_t *)png_get_io_ptr(png) += size;
}

// With the settings of OpenCV's imencode().
static size_t size_from_libpng(const Picture *picture) {
    size_t size = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &size, count_output, NULL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_RLE);
    png_set_IHDR(png, info, picture->width, picture->height, 8, PNG_COLOR_TYPE_RGB, 0, 0, 0);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, picture_at(picture, 0, y));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return size;
}

static void files_are_at_most_a_quarter_larger_than_libpngs(void **state) {
    (void)state;
    Pattern *const skies[] = {black, noise,   gradient,        photograph,
                              stars, cartoon, sky_over_ground, magnified_clouds};
    const int sizes[][2] = {{1, 1}, {7, 5}, {64, 64}, {255, 257}, {1024, 576}};
    for (size_t sky = 0; sky < G_N_ELEMENTS(skies); sky++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            g_auto(Picture) picture = paint(skies[sky], sizes[i][0], sizes[i][1]);
            Buffer file = encode(&picture, false, 64);
            size_t theirs = size_from_libpng(&picture);
            check(file.size <= 1.25 * theirs, "sky %zu, %d wide: %zu bytes against %zu", sky,
                  picture.width, file.size, theirs);
            buffer_free(&file);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_pictures_come_back_exactly),
        cmocka_unit_test(large_and_thin_pictures_come_back_exactly),
        cmocka_unit_test(the_height_of_strips_changes_nothing),
        cmocka_unit_test(files_are_at_most_a_quarter_larger_than_libpngs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
