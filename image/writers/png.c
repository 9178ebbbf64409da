// PNG, 8-bit RGB or RGBA. Rows are filtered into a band small enough to stay in the CPU's cache,
// and each full band is compressed onto the end of the file's one IDAT chunk.

#include <glib.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#include "image/writers/deflate.h"
#include "image/writers/png_filter.h"
#include "image/writers/writer.h"

enum {
    MAX_SIDE = 16384, // keeps the IDAT chunk under PNG's limit of 2 GiB, and a row within a band
    ROWS_PER_CHOICE = 16, // of filter
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
};

typedef struct {
    Deflater deflater;
    uint8_t band[DEFLATE_MAX_BAND + FILTER_OVERRUN + DEFLATE_OVERREAD];
    size_t band_size;
    size_t chunk_start; // in the file, of the chunk being written
    uint32_t adler;
    Filter filter;
    uint8_t last_row[4 * MAX_SIDE]; // of the strip before
    uint8_t scratch[4 * MAX_SIDE];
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
    png->filter = FILTER_SUB;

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
    FilterRow row = {rows, png->last_row, options->width, png->scratch};
    for (int y = encoder->row; y < encoder->row + count; y++) {
        if (png->band_size + size > DEFLATE_MAX_BAND &&
            !flush_band(png, false, &encoder->file, error))
            return false;
        if (y % ROWS_PER_CHOICE == 1) // the first row has none above it
            png->filter = filter_choose(&row);
        filter_apply(&row, png->filter, options->alpha, png->band + png->band_size);
        png->band_size += size;
        row.above = row.rgba;
        row.rgba += 4 * row.width;
    }
    memcpy(png->last_row, row.above, 4 * row.width);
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
