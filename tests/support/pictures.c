#include "tests/support/pictures.h"

#include <math.h>
#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include "tests/support/check.h"

const char *const face_fields[6] = {"right", "left", "up", "down", "front", "back"};

Picture picture_new(int width, int height) {
    Picture picture = {width, height, g_malloc0((size_t)width * height * 4)};
    for (size_t i = 0; i < (size_t)width * height; i++)
        picture.rgba[4 * i + 3] = 255;
    return picture;
}

void picture_free(Picture *picture) {
    g_free(picture->rgba);
    *picture = (Picture){0};
}

uint8_t *picture_at(const Picture *picture, int x, int y) {
    return picture->rgba + 4 * ((size_t)y * picture->width + x);
}

static Picture decode_png(Bytes file) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    check(png_image_begin_read_from_memory(&png, file.data, file.size), "%s", png.message);
    png.format = PNG_FORMAT_RGBA;
    Picture picture = picture_new((int)png.width, (int)png.height);
    check(png_image_finish_read(&png, NULL, picture.rgba, 0, NULL), "%s", png.message);
    return picture;
}

static Picture decode_jpeg(Bytes file) {
    tjhandle jpeg = tjInitDecompress();
    int width, height, sampling, colors;
    check(!tjDecompressHeader3(jpeg, file.data, file.size, &width, &height, &sampling, &colors),
          "%s", tjGetErrorStr2(jpeg));
    Picture picture = picture_new(width, height);
    check(!tjDecompress2(jpeg, file.data, file.size, picture.rgba, width, 0, height, TJPF_RGBA, 0),
          "%s", tjGetErrorStr2(jpeg));
    tjDestroy(jpeg);
    return picture;
}

static Picture decode_webp(Bytes file) {
    Picture picture;
    picture.rgba = WebPDecodeRGBA(file.data, file.size, &picture.width, &picture.height);
    check(picture.rgba, "not a WebP picture");
    return picture;
}

Picture picture_decode(Bytes file) {
    if (bytes_start_with(file, "\xFF\xD8", 2))
        return decode_jpeg(file);
    return bytes_start_with(file, "RIFF", 4) ? decode_webp(file) : decode_png(file);
}

Buffer picture_to_png(const Picture *picture) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = picture->width,
                     .height = picture->height,
                     .format = PNG_FORMAT_RGBA,
                     .flags = PNG_IMAGE_FLAG_FAST};
    size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *data = g_malloc(size);
    check(png_image_write_to_memory(&png, data, &size, 0, picture->rgba, 0, NULL), "%s",
          png.message);
    return (Buffer){data, size, size};
}

Buffer picture_to_jpeg(const Picture *picture, int quality) {
    tjhandle jpeg = tjInitCompress();
    uint8_t *data = NULL;
    unsigned long size = 0;
    check(!tjCompress2(jpeg, picture->rgba, picture->width, 0, picture->height, TJPF_RGBA, &data,
                       &size, TJSAMP_444, quality, 0),
          "%s", tjGetErrorStr2(jpeg));
    tjDestroy(jpeg);
    return (Buffer){data, size, size};
}

double picture_psnr(const Picture *a, const Picture *b) {
    check(a->width == b->width && a->height == b->height, "%dx%d against %dx%d", a->width,
          a->height, b->width, b->height);
    size_t count = (size_t)a->width * a->height;
    double squares = 0;
    for (size_t i = 0; i < 4 * count; i++) {
        double difference = i % 4 == 3 ? 0 : a->rgba[i] - b->rgba[i];
        squares += difference * difference;
    }
    return 10 * log10(255.0 * 255 * 3 * (double)count / squares);
}

void smooth_sky(const double direction[3], double rgb[3]) {
    double x = direction[0], y = direction[1], z = direction[2];
    rgb[0] = 0.5 + 0.25 * x + 0.15 * sin(3 * y + 2 * z + 1);
    rgb[1] = 0.5 + 0.25 * y + 0.15 * sin(3 * z - 2 * x + 2);
    rgb[2] = 0.5 + 0.25 * z + 0.15 * sin(3 * x + 2 * y + 4);
}

Picture picture_of_face(SkyFunction *sky, int face, int size) {
    Picture picture = picture_new(size, size);
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            double s = 2 * (column + 0.5) / size - 1, t = 2 * (row + 0.5) / size - 1;
            const double lookups[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                          {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
            const double *at = lookups[face];
            double length = sqrt(1 + s * s + t * t), rgb[3];
            sky((double[]){at[0] / length, at[1] / length, -at[2] / length}, rgb);
            for (int channel = 0; channel < 3; channel++)
                picture_at(&picture, column, row)[channel] =
                    (uint8_t)lround(255 * CLAMP(rgb[channel], 0, 1));
        }
    }
    return picture;
}
