#include "tests/support/decoding.h"

#include "renderer/blocks.h"
#include <turbojpeg.h>

Picture sample_picture(int width, int height) {
    Picture picture = picture_new(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            uint8_t *rgba = picture_at(&picture, x, y);
            rgba[0] = 40 + 200 * x / width;
            rgba[1] = 60 + 150 * y / height;
            rgba[2] = 220 - 70 * x / width - 90 * y / height;
        }
    return picture;
}

Picture sample_cube(int size) {
    return sample_picture(size, 6 * size);
}

// Reads a copy of exactly the file's size, so that a sanitizer sees any read past its end.
static bool decode(Bytes file, Image *image, Error *error) {
    g_autofree uint8_t *copy = g_memdup2(file.data, file.size);
    file.data = copy;
    ImageInfo info;
    if (!image_read_info(file, &info, error) || (info.needs_blocks && !blocks_start(error)))
        return false;
    check(image_is_known((Bytes){copy, MIN(file.size, IMAGE_SNIFF_BYTES)}),
          "not known by its start");
    size_t size = sizeof(Texel) * info.width * info.height;
    *image = (Image){info.width, info.height, info.hdr, memset(g_malloc(size), 0x55, size)};
    if (image_decode(file, &info, info.needs_blocks ? blocks_decode : NULL, image->texels, error))
        return true;
    g_free(image->texels);
    return false;
}

static Image decode_and_free(Buffer file, const char *what) {
    Image image;
    Error error;
    check(decode(buffer_bytes(&file), &image, &error), "%s %s", what, error.detail);
    buffer_free(&file);
    return image;
}

static Picture picture_of(Image image) {
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        if (image.hdr) {
            float light[4];
            texels_to_light(&image.texels[i], 1, true, light);
            texels_from_light(light, 1, false, &image.texels[i]);
        }
        check(image.texels[i] >= TEXEL_OPAQUE, "texel %zu is not opaque", i);
    }
    return (Picture){image.width, image.height, (uint8_t *)image.texels};
}

Picture decode_picture(Buffer file) {
    return picture_of(decode_and_free(file, "the file"));
}

LightPicture decode_light(Buffer file) {
    Image image = decode_and_free(file, "the file");
    size_t count = (size_t)image.width * image.height;
    LightPicture light = {image.width, image.height, g_new(float, 3 * count + 1)};
    for (size_t i = 0; i < count; i++)
        texels_to_light(&image.texels[i], 1, image.hdr, light.rgb + 3 * i);
    g_free(image.texels);
    return light;
}

void check_decodes_to(Buffer file, const Picture *expected, double least_psnr, const char *what) {
    g_auto(Picture) picture = picture_of(decode_and_free(file, what));
    double psnr = picture_psnr(&picture, expected);
    check(psnr >= least_psnr, "%s: %.1f dB, under %.0f", what, psnr, least_psnr);
}

void check_file_refused(Buffer file, ErrorCode code, const char *words) {
    Image image;
    Error error;
    check_refused(decode(buffer_bytes(&file), &image, &error), error, code, words);
    buffer_free(&file);
}

void check_every_cut_refused(Buffer file, const char *what) {
    enum { LONGEST_SIGNATURE = 18 };
    for (size_t size = 0; size < file.size; size++) {
        Image image;
        Error error;
        check(!decode((Bytes){file.data, size}, &image, &error), "%s: %zu of %zu bytes decode",
              what, size, file.size);
        check(error.code == ERROR_BAD_IMAGE || size < LONGEST_SIGNATURE, "%s cut to %zu bytes %s",
              what, size, error.detail);
    }
    g_free(decode_and_free(file, what).texels);
}

Buffer picture_to_jpeg_as(const Picture *picture, int pixel_format, int sampling, int flags) {
    tjhandle jpeg = tjInitCompress();
    uint8_t *data = NULL;
    unsigned long size = 0;
    check(!tjCompress2(jpeg, picture->rgba, picture->width, 0, picture->height, pixel_format, &data,
                       &size, sampling, 95, flags),
          "%s", tjGetErrorStr2(jpeg));
    tjDestroy(jpeg);
    return (Buffer){data, size, size};
}
