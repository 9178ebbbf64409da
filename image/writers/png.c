// PNG, 8-bit RGB or RGBA. Rows are filtered into a band small enough to stay in the CPU's cache,
// and each full band is compressed onto the end of the file's one IDAT chunk.
//
// The filter is always Sub. Paeth's files are a tenth smaller for photographs, but up to a third
// larger for stars and smooth gradients, whose runs of zeros it breaks up.

#include <glib.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/cloned.h"
#include "image/writers/deflate.h"
#include "image/writers/writer.h"

enum {
    MAX_SIDE = 16384, // keeps the IDAT chunk under PNG's limit of 2 GiB, and a row within a band
    FILTER_SUB = 1,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
};

typedef uint8_t FourPixels __attribute__((vector_size(16)));

typedef struct {
    Deflater deflater;
    uint8_t band[DEFLATE_MAX_BAND + sizeof(FourPixels)];
    size_t band_size;
    size_t chunk_start; // in the file, of the chunk being written
    uint32_t adler;
} Png;

static size_t filtered_row_bytes(const EncodeOptions *options) {
    return 1 + (size_t)options->width * (options->alpha ? 4 : 3);
}

static bool append_number(Buffer *file, uint32_t number, Error *error) {
    uint32_t big_endian = GUINT32_TO_BE(number);
    return buffer_append(file, &big_endian, 4, error);
}

static bool begin_chunk(Png *png, Buffer *file, const char type[4], Error *error) {
    png->chunk_start = file->size;
    return append_number(file, 0, error) && buffer_append(file, type, 4, error);
}

static bool end_chunk(const Png *png, Buffer *file, Error *error) {
    uint8_t *chunk = file->data + png->chunk_start;
    uint32_t length = file->size - png->chunk_start - 8, big_endian = GUINT32_TO_BE(length);
    memcpy(chunk, &big_endian, 4);
    return append_number(file, crc32_gzip_refl(0, chunk + 4, length + 4), error);
}

static bool open_png(Encoder *encoder, Error *error) {
    const EncodeOptions *options = &encoder->options;
    Png *png = encoder_allocate_state(encoder, sizeof *png, error);
    if (!png)
        return false;
    png->deflater.bits = png->deflater.bit_count = 0;
    png->band_size = 0;
    png->adler = 1;

    Buffer *file = &encoder->file;
    const uint8_t format[5] = {8, options->alpha ? COLOR_RGBA : COLOR_RGB};
    const uint8_t zlib_header[2] = {0x78, 0x01};
    return buffer_append(file, "\x89PNG\r\n\x1A\n", 8, error) &&
           begin_chunk(png, file, "IHDR", error) && append_number(file, options->width, error) &&
           append_number(file, options->height, error) &&
           buffer_append(file, format, sizeof format, error) && end_chunk(png, file, error) &&
           begin_chunk(png, file, "IDAT", error) &&
           buffer_append(file, zlib_header, sizeof zlib_header, error);
}

// Each byte less the one a pixel to its left. May write a few bytes past the row.
CLONED static void filter_row(const uint8_t *rgba, int width, bool alpha, uint8_t *filtered) {
    int channels = alpha ? 4 : 3, x = 1;
    *filtered++ = FILTER_SUB;
    memcpy(filtered, rgba, 4);
    for (; x + 4 <= width; x += 4) {
        FourPixels pixels, left;
        memcpy(&pixels, rgba + 4 * x, sizeof pixels);
        memcpy(&left, rgba + 4 * (x - 1), sizeof left);
        pixels -= left;
        if (!alpha)
            pixels = __builtin_shufflevector(pixels, pixels, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14,
                                             3, 7, 11, 15);
        memcpy(filtered + channels * x, &pixels, sizeof pixels);
    }
    for (; x < width; x++)
        for (int i = 0; i < channels; i++)
            filtered[channels * x + i] = rgba[4 * x + i] - rgba[4 * (x - 1) + i];
}

static bool flush_band(Png *png, bool last, Buffer *file, Error *error) {
    Bytes band = {png->band, png->band_size};
    png->band_size = 0;
    png->adler = isal_adler32(png->adler, band.data, band.size);
    return deflate_band(&png->deflater, band, last, file, error);
}

static bool write_png(Encoder *encoder, const void *rows, int count, Error *error) {
    Png *png = encoder->state;
    const EncodeOptions *options = &encoder->options;
    size_t size = filtered_row_bytes(options);
    const uint8_t *rgba = rows;
    for (int row = 0; row < count; row++, rgba += 4 * options->width) {
        if (png->band_size + size > DEFLATE_MAX_BAND &&
            !flush_band(png, false, &encoder->file, error))
            return false;
        filter_row(rgba, options->width, options->alpha, png->band + png->band_size);
        png->band_size += size;
    }
    return true;
}

static bool finish_png(Encoder *encoder, Error *error) {
    Png *png = encoder->state;
    Buffer *file = &encoder->file;
    return flush_band(png, true, file, error) && append_number(file, png->adler, error) &&
           end_chunk(png, file, error) && begin_chunk(png, file, "IEND", error) &&
           end_chunk(png, file, error);
}

static size_t png_peak_bytes(const EncodeOptions *options) {
    return MIB + sizeof(Png) + deflate_bound(filtered_row_bytes(options) * options->height);
}

const Writer png_writer = {
    .name = "PNG",
    .media_type = "image/png",
    .max_side = MAX_SIDE,
    .open = open_png,
    .write = write_png,
    .finish = finish_png,
    .close = free,
    .peak_bytes = png_peak_bytes,
};
