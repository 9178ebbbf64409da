// JPEG, WebP and Radiance, and the rules that all encoders share.

#include <math.h>
#include <stb_image.h>
#include <webp/demux.h>

#include "tests/support/check.h"
#include "tests/support/encoding.h"
#include "tests/support/pictures.h"

static const Encoding lossy[] = {ENCODING_JPEG, ENCODING_WEBP};

static Picture waves(int width, int height) {
    Picture picture = picture_new(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < 3; channel++)
                picture_at(&picture, x, y)[channel] = 128 + 90 * sin(x / 40.0 + y / 29.0 + channel);
    return picture;
}

static Picture noise(int width, int height) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Picture picture = picture_new(width, height);
    for (int i = 0; i < width * height * 4; i++)
        picture.rgba[i] = g_rand_int(random);
    return picture;
}

// `size` may be NULL.
static Picture round_trip(const Picture *picture, EncodeOptions options, size_t *size) {
    options.width = picture->width;
    options.height = picture->height;
    Buffer file = encode_in_strips(&options, picture->rgba, 13);
    Picture decoded = picture_decode(buffer_bytes(&file));
    if (size)
        *size = file.size;
    buffer_free(&file);
    return decoded;
}

static void lossy_pictures_of_any_shape_come_back_close(void **state) {
    (void)state;
    const int sizes[][2] = {{1, 1}, {17, 15}, {8192, 1}, {1, 8192}, {641, 359}};
    for (size_t format = 0; format < G_N_ELEMENTS(lossy); format++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            g_auto(Picture) picture = waves(sizes[i][0], sizes[i][1]);
            g_auto(Picture) decoded = round_trip(
                &picture, (EncodeOptions){.encoding = lossy[format], .quality = 85}, NULL);
            double psnr = picture_psnr(&picture, &decoded);
            check(psnr > 38, "format %zu, %d wide: %.1f dB", format, picture.width, psnr);
        }
    }
}

static void quality_trades_bytes_for_likeness(void **state) {
    (void)state;
    g_auto(Picture) picture = noise(400, 400); // its JPEG spans several steps of output
    for (size_t format = 0; format < G_N_ELEMENTS(lossy); format++) {
        size_t small, large;
        g_auto(Picture) worst =
            round_trip(&picture, (EncodeOptions){.encoding = lossy[format], .quality = 1}, &small);
        g_auto(Picture) best = round_trip(
            &picture, (EncodeOptions){.encoding = lossy[format], .quality = 100}, &large);
        assert_true(2 * small < large);
        assert_true(picture_psnr(&picture, &worst) < picture_psnr(&picture, &best));
    }
}

static void webp_keeps_alpha_only_when_asked(void **state) {
    (void)state;
    g_auto(Picture) picture = noise(33, 21);
    for (int alpha = 0; alpha < 2; alpha++) {
        EncodeOptions options = {.encoding = ENCODING_WEBP, .quality = 85, .alpha = alpha};
        g_auto(Picture) decoded = round_trip(&picture, options, NULL);
        for (int i = 3; i < 33 * 21 * 4; i += 4)
            assert_int_equal(decoded.rgba[i], alpha ? picture.rgba[i] : 255);
    }
}

static void an_animation_loops_through_its_frames_on_time(void **state) {
    (void)state;
    enum { WIDTH = 45, HEIGHT = 31, FRAMES = 7 };
    g_auto(Picture) film = waves(WIDTH, HEIGHT * FRAMES);
    for (int x = 0; x < WIDTH; x++) // a clear row, through which the frame before must not show
        picture_at(&film, x, 3 * HEIGHT)[3] = 0;
    EncodeOptions options = {ENCODING_WEBP,    WIDTH,        HEIGHT, .alpha = true, .quality = 90,
                             .frames = FRAMES, .duration = 2};
    Buffer file = encode_in_strips(&options, film.rgba, 16);

    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){file.data, file.size}, NULL);
    WebPAnimInfo info;
    assert_true(decoder && WebPAnimDecoderGetInfo(decoder, &info));
    assert_int_equal(info.frame_count, FRAMES);
    assert_int_equal(info.loop_count, 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        Picture shown = {(int)info.canvas_width, (int)info.canvas_height, NULL};
        Picture expected = {WIDTH, HEIGHT, picture_at(&film, 0, frame * HEIGHT)};
        int end;
        assert_true(WebPAnimDecoderGetNext(decoder, &shown.rgba, &end));
        assert_int_equal(end, lround(2000.0 * (frame + 1) / FRAMES));
        assert_int_equal(shown.rgba[3], expected.rgba[3]);
        assert_true(picture_psnr(&shown, &expected) > 35);
    }
    WebPAnimDecoderDelete(decoder);
    buffer_free(&file);
}

// Three floats a pixel, from malloc.
static float *radiance_round_trip(const float *rgba, int width, int height) {
    EncodeOptions options = {.encoding = ENCODING_HDR, .width = width, .height = height};
    Buffer file = encode_in_strips(&options, rgba, 2);
    int read_width, read_height;
    float *rgb = stbi_loadf_from_memory(file.data, file.size, &read_width, &read_height, NULL, 3);
    assert_true(rgb && read_width == width && read_height == height);
    buffer_free(&file);
    return rgb;
}

static void radiance_keeps_light_to_eight_bits_of_the_brightest_channel(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const int widths[] = {1, 7, 8, 301, 8192}, height = 5; // run-length coding starts at 8
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        int pixels = widths[i] * height;
        g_autofree float *light = g_new(float, 4 * pixels);
        for (int at = 0; at < 4 * pixels; at++)
            light[at] = at / 1000 % 2 ? 0.5 : exp2(g_rand_double_range(random, -10, 16));
        g_autofree float *read = radiance_round_trip(light, widths[i], height);
        for (int at = 0; at < pixels; at++) {
            const float *pixel = light + 4 * at;
            float step = fmaxf(pixel[0], fmaxf(pixel[1], pixel[2])) / 128;
            for (int channel = 0; channel < 3; channel++)
                assert_true(fabsf(read[3 * at + channel] - pixel[channel]) <= step);
        }
    }
}

static void radiance_makes_bad_light_black_and_endless_light_bright(void **state) {
    (void)state;
    const float light[] = {NAN, -1, 2, 1, INFINITY, INFINITY, INFINITY, 1};
    g_autofree float *read = radiance_round_trip(light, 2, 1);
    assert_true(read[0] == 0 && read[1] == 0 && read[2] == 2);
    assert_true(isfinite(read[3]) && read[3] > 1e30);
}

static void what_a_format_cannot_hold_is_refused(void **state) {
    (void)state;
    Error error;
    EncodeOptions wide = {.encoding = ENCODING_WEBP, .width = 16384, .height = 1};
    check_refused(encoder_open(&wide, &error), error, ERROR_BAD_PARAMETER, "16383");
    EncodeOptions moving = {.encoding = ENCODING_PNG, .width = 1, .height = 1, .frames = 2};
    check_refused(encoder_open(&moving, &error), error, ERROR_BAD_PARAMETER, "format=webp");
}

static void too_many_or_too_few_rows_give_no_file(void **state) {
    (void)state;
    const float rows[4 * 3] = {0};
    for (Encoding encoding = ENCODING_PNG; encoding <= ENCODING_HDR; encoding++) {
        Error error;
        Buffer file;
        EncodeOptions options = {.encoding = encoding, .width = 1, .height = 2, .quality = 85};
        Encoder *encoder = encoder_open(&options, &error);
        check_refused(encoder_write(encoder, rows, 3, &error), error, ERROR_INTERNAL, "3 rows");
        check_ok(encoder_write(encoder, rows, 1, &error), error);
        check_refused(encoder_finish(encoder, &file, &error), error, ERROR_INTERNAL, "row 1");
        encoder_close(encoder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossy_pictures_of_any_shape_come_back_close),
        cmocka_unit_test(quality_trades_bytes_for_likeness),
        cmocka_unit_test(webp_keeps_alpha_only_when_asked),
        cmocka_unit_test(an_animation_loops_through_its_frames_on_time),
        cmocka_unit_test(radiance_keeps_light_to_eight_bits_of_the_brightest_channel),
        cmocka_unit_test(radiance_makes_bad_light_black_and_endless_light_bright),
        cmocka_unit_test(what_a_format_cannot_hold_is_refused),
        cmocka_unit_test(too_many_or_too_few_rows_give_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
