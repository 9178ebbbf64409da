// Files from a writer that shares nothing with the readers or with the tests' own writers.
#include "tests/support/decoding.h"
#include "tests/support/folders.h"

enum { WIDTH = 37, HEIGHT = 21 };

static Buffer saved_by_ffmpeg(Bytes pixels, const char *pixel_format, const char *options) {
    char *folder = folder_make();
    g_autofree char *in = g_build_filename(folder, "in", NULL);
    g_autofree char *out = g_build_filename(folder, "out", NULL);
    g_autofree char *command = g_strdup_printf(
        "ffmpeg -nostdin -v error -f rawvideo -s %dx%d -pix_fmt %s -i '%s' %s -f image2 '%s'",
        WIDTH, HEIGHT, pixel_format, in, options, out);
    char *data = NULL;
    size_t size = 0;
    bool saved = g_file_set_contents(in, (const char *)pixels.data, (gssize)pixels.size, NULL) &&
                 g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL) &&
                 g_file_get_contents(out, &data, &size, NULL);
    folder_remove(folder);
    check(saved, "failed: %s", command);
    return (Buffer){(uint8_t *)data, size, size};
}

static void ordinary_pictures_are_read(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *options;
        double least_psnr;
    } files[] = {
        {"-c png -pred mixed -pix_fmt rgb24", EXACTLY}, {"-c targa -pix_fmt bgr24", EXACTLY},
        {"-c targa -rle 0 -pix_fmt bgra", EXACTLY},     {"-c bmp -pix_fmt bgra", EXACTLY},
        {"-c mjpeg -q:v 1 -pix_fmt yuvj444p", 44},
    };
    g_auto(Picture) picture = sample_picture(WIDTH, HEIGHT);
    Bytes pixels = {picture.rgba, 4 * WIDTH * HEIGHT};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        check_decodes_to(saved_by_ffmpeg(pixels, "rgba", files[i].options), &picture,
                         files[i].least_psnr, files[i].options);
}

static void openexr_is_read(G_GNUC_UNUSED void **state) {
    const char *options[] = {"-c exr -compression zip16 -format float",
                             "-c exr -compression rle -format half"};
    g_auto(Picture) picture = sample_picture(WIDTH, HEIGHT);
    g_auto(LightPicture) light = light_of_picture(&picture);
    float planes[3][WIDTH * HEIGHT]; // green, blue, red
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
        planes[(i + 2) % 3][i / 3] = light.rgb[i];
    Bytes pixels = {(const uint8_t *)planes, sizeof planes};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        check_decodes_to(saved_by_ffmpeg(pixels, "gbrpf32le", options[i]), &picture, 55,
                         options[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_pictures_are_read),
        cmocka_unit_test(openexr_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
