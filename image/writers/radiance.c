// Radiance RGBE. stb_image_write wants a whole picture, at 12 bytes a pixel; its rows do not depend
// on each other, so each is written as a picture of its own, whose header is dropped.

#include <glib.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "image/writers/writer.h"

enum { MAX_HEADER_BYTES = 256, MAX_RUN_LENGTH_WIDTH = 32767 };
static const float MAX_LIGHT = 1e38f; // below 2^127, which RGBE's exponent cannot reach

// Run-length coding adds a byte to 128 at worst.
static size_t max_row_bytes(int width) {
    return MAX_HEADER_BYTES + 4 * ((size_t)width + width / 128 + 2);
}

static bool open_radiance(Encoder *encoder, Error *error) {
    const EncodeOptions *options = &encoder->options;
    g_autofree char *header = g_strdup_printf("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n",
                                              options->height, options->width);
    return encoder_allocate_state(encoder, 3 * sizeof(float) * options->width, error) &&
           buffer_append(&encoder->file, header, strlen(header), error);
}

// The room is reserved beforehand, since this cannot fail.
static void on_output(void *context, void *data, int size) {
    Buffer *file = context;
    memcpy(file->data + file->size, data, size);
    file->size += size;
}

// A header's last line gives the width.
static void drop_header(Buffer *file, size_t start) {
    uint8_t *header = file->data + start, *end = file->data + file->size;
    uint8_t *pixels = (uint8_t *)rawmemchr(memmem(header, end - header, "+X ", 3), '\n') + 1;
    memmove(header, pixels, end - pixels);
    file->size -= pixels - header;
}

static bool write_radiance(Encoder *encoder, const void *rows, int count, Error *error) {
    int width = encoder->options.width;
    const float *rgba = rows;
    float *rgb = encoder->state;
    for (int row = 0; row < count; row++) {
        for (int x = 0; x < width; x++, rgba += 4)
            for (int channel = 0; channel < 3; channel++) // NaN becomes 0
                rgb[3 * x + channel] = rgba[channel] > 0 ? MIN(rgba[channel], MAX_LIGHT) : 0;
        size_t start = encoder->file.size;
        if (!buffer_reserve(&encoder->file, max_row_bytes(width), error))
            return false;
        stbi_write_hdr_to_func(on_output, &encoder->file, width, 1, 3, rgb);
        drop_header(&encoder->file, start);
    }
    return true;
}

static size_t radiance_peak_bytes(const EncodeOptions *options) {
    return MIB + max_row_bytes(options->width) * options->height;
}

const Writer radiance_writer = {
    .name = "Radiance",
    .media_type = "image/vnd.radiance",
    .max_side = MAX_RUN_LENGTH_WIDTH,
    .open = open_radiance,
    .write = write_radiance,
    .close = free,
    .peak_bytes = radiance_peak_bytes,
};
