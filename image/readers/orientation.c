#include "image/readers/orientation.h"

#include <glib.h>
#include <libexif/exif-data.h>
#include <string.h>

enum { MAX_EXIF_BYTES = 65535, TILE = 32 };

static const char exif_prefix[6] = "Exif\0";

static const Orientation by_exif_value[] = {
    [2] = FLIP_X,
    [3] = FLIP_X | FLIP_Y,
    [4] = FLIP_Y,
    [5] = TRANSPOSE,
    [6] = TRANSPOSE | FLIP_X,
    [7] = TRANSPOSE | FLIP_X | FLIP_Y,
    [8] = TRANSPOSE | FLIP_Y,
};

Orientation orientation_from_exif(Bytes exif) {
    if (exif.size == 0)
        return UPRIGHT;
    g_autoptr(GByteArray) prefixed = g_byte_array_new();
    if (!bytes_start_with(exif, exif_prefix, sizeof exif_prefix))
        g_byte_array_append(prefixed, (const uint8_t *)exif_prefix, sizeof exif_prefix);
    g_byte_array_append(prefixed, exif.data, MIN(exif.size, MAX_EXIF_BYTES));
    ExifData *data = exif_data_new_from_data(prefixed->data, prefixed->len);
    if (!data)
        return UPRIGHT;
    ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    unsigned value = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                         ? exif_get_short(entry->data, exif_data_get_byte_order(data))
                         : 0;
    exif_data_unref(data);
    return value < G_N_ELEMENTS(by_exif_value) ? by_exif_value[value] : UPRIGHT;
}

void transpose_image(const Image *from, Image *into) {
    size_t width = from->width, height = from->height;
    for (size_t top = 0; top < height; top += TILE)
        for (size_t x = 0; x < width; x++)
            for (size_t y = top; y < MIN(top + TILE, height); y++)
                into->texels[x * height + y] = from->texels[y * width + x];
}

static void swap_texels(Texel *a, Texel *b) {
    Texel kept = *a;
    *a = *b;
    *b = kept;
}

void flip_image(Image *image, Orientation orientation) {
    size_t width = image->width, height = image->height;
    if (orientation & FLIP_X)
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width / 2; x++)
                swap_texels(&image->texels[y * width + x], &image->texels[(y + 1) * width - 1 - x]);
    if (orientation & FLIP_Y)
        for (size_t y = 0; y < height / 2; y++)
            for (size_t x = 0; x < width; x++)
                swap_texels(&image->texels[y * width + x],
                            &image->texels[(height - 1 - y) * width + x]);
}
