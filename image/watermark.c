#include "image/watermark.h"

#include <glib.h>
#include <png.h>
#include <stdlib.h>
#include <webp/encode.h>

#include "base/digest.h"

enum { LARGEST_SIDE = 4096 };

struct Watermark {
    WebPPicture pixels; // libwebp's, for its scaler, which minds alpha
    Digest name;
};

struct Stamp {
    WebPPicture pixels;
    int picture_width, left, top;
};

static bool read_png(const char *path, Watermark *mark, Error *error) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        return fail(error, ERROR_BAD_PARAMETER, NULL, "%s", png.message);
    if (MAX(png.width, png.height) > LARGEST_SIDE) {
        png_image_free(&png);
        return fail(error, ERROR_BAD_PARAMETER, NULL, "it is over %d pixels a side", LARGEST_SIDE);
    }
    png.format = PNG_FORMAT_RGBA;
    g_autofree uint8_t *rgba = g_malloc(PNG_IMAGE_SIZE(png));
    if (!png_image_finish_read(&png, NULL, rgba, 0, NULL))
        return fail(error, ERROR_BAD_PARAMETER, NULL, "%s", png.message);
    mark->name = digest_sha256((Bytes){rgba, PNG_IMAGE_SIZE(png)});
    mark->pixels = (WebPPicture){.use_argb = true, .width = png.width, .height = png.height};
    return WebPPictureImportRGBA(&mark->pixels, rgba, 4 * (int)png.width) ||
           fail(error, ERROR_BUSY, NULL, "out of memory");
}

Watermark *watermark_load(const char *path, Error *error) {
    Watermark *mark = g_new0(Watermark, 1);
    if (read_png(path, mark, error))
        return mark;
    error_set(error, error->code, "watermark", "the watermark %s must be a PNG file: %s", path,
              error->detail);
    watermark_free(mark);
    return NULL;
}

void watermark_free(Watermark *mark) {
    if (mark)
        WebPPictureFree(&mark->pixels);
    g_free(mark);
}

const char *watermark_name(const Watermark *mark) {
    return mark->name.hex;
}

Stamp *stamp_new(const Watermark *mark, int width, int height, Error *error) {
    double scale = MIN(0.5 * width / mark->pixels.width, 0.5 * height / mark->pixels.height);
    int across = MAX(1, (int)(mark->pixels.width * scale));
    int down = MAX(1, (int)(mark->pixels.height * scale));
    Stamp *stamp = g_new(Stamp, 1);
    *stamp = (Stamp){.picture_width = width, (width - across) / 2, (height - down) / 2};
    if (WebPPictureCopy(&mark->pixels, &stamp->pixels) &&
        WebPPictureRescale(&stamp->pixels, across, down))
        return stamp;
    error_set(error, ERROR_BUSY, NULL, "out of memory for the watermark");
    stamp_free(stamp);
    return NULL;
}

void stamp_free(Stamp *stamp) {
    if (stamp)
        WebPPictureFree(&stamp->pixels);
    g_free(stamp);
}

static void blend_over(uint8_t pixel[4], uint32_t argb) {
    unsigned above = (argb >> 24) * 255, below = pixel[3] * (255 - (argb >> 24));
    if (above == 0)
        return;
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] =
            ((argb >> (16 - 8 * channel) & 255) * above + pixel[channel] * below) / (above + below);
    pixel[3] = (above + below) / 255;
}

void stamp_rows(const Stamp *stamp, void *rows, int top, int count) {
    const WebPPicture *mark = &stamp->pixels;
    for (int y = MAX(top, stamp->top); y < MIN(top + count, stamp->top + mark->height); y++) {
        uint8_t *row =
            (uint8_t *)rows + 4 * ((size_t)(y - top) * stamp->picture_width + stamp->left);
        for (int x = 0; x < mark->width; x++)
            blend_over(row + 4 * x, mark->argb[(size_t)(y - stamp->top) * mark->argb_stride + x]);
    }
}
