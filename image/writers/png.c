// PNG, 8-bit RGB or RGBA. Rows are Paeth-filtered into a band small enough to stay in the CPU's
// cache, and each full band is compressed onto the end of the file's one IDAT chunk.

#include <glib.h>
#include <isa-l/crc.h>
#include <stdlib.h>
#include <string.h>

#include "image/writers/deflate.h"
#include "image/writers/writer.h"

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CLONED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define CLONED
#endif

enum {
    MAX_SIDE = 16384, // keeps the IDAT chunk under PNG's limit of 2 GiB
    BAND_BYTES = 192 << 10,
    STEP = 64, // the bytes filtered at once; every row has this much slack on both sides
    FILTER_PAETH = 4,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
};

typedef struct {
    Deflater deflater;
    uint8_t band[BAND_BYTES + STEP];
    size_t band_size;
    size_t chunk_start; // in the file, of the chunk being written
    uint32_t adler;
    uint8_t rows[]; // the last two, unfiltered, each after STEP zeros
} Png;

static int channels_of(const EncodeOptions *options) {
    return options->alpha ? 4 : 3;
}

static size_t row_bytes(const EncodeOptions *options) {
    return (size_t)options->width * channels_of(options);
}

static size_t padded_row_bytes(const EncodeOptions *options) {
    return STEP + row_bytes(options) + STEP;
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
    size_t rows_size = 2 * padded_row_bytes(options);
    Png *png = encoder_allocate_state(encoder, sizeof *png + rows_size, error);
    if (!png)
        return false;
    png->band_size = 0;
    png->adler = 1;
    memset(png->rows, 0, rows_size);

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

CLONED static void drop_alpha(const uint8_t *rgba, int width, uint8_t *rgb) {
    typedef uint8_t FourPixels __attribute__((vector_size(16)));
    int x = 0;
    for (; x + 4 <= width; x += 4, rgba += 16, rgb += 12) {
        FourPixels in;
        memcpy(&in, rgba, 16);
        FourPixels out =
            __builtin_shufflevector(in, in, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15);
        memcpy(rgb, &out, 16);
    }
    for (; x < width; x++, rgba += 4, rgb += 3)
        memcpy(rgb, rgba, 3);
}

// The specification's predictor, rearranged so that no step needs more than eight bits: a corner
// in the third of the range next to one neighbour, or beyond, chooses the other neighbour.
static inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
    uint8_t low = MIN(left, above), high = MAX(left, above);
    uint8_t raised = MAX(corner, low), between = MIN(raised, high);
    uint8_t over_low = between - low, under_high = high - between;
    uint8_t half_over = over_low >> 1, half_under = under_high >> 1;
    uint8_t unless_high = under_high <= half_over ? low : corner;
    return over_low <= half_under ? high : unless_high;
}

// The inner loop's fixed length is what lets the compiler vectorise it at -O2.
CLONED static void filter_row(const uint8_t *row, const uint8_t *above, size_t size, int channels,
                              uint8_t *restrict residuals) {
    const uint8_t *left = row - channels, *corner = above - channels;
    for (size_t at = 0; at < size; at += STEP)
        for (size_t i = 0; i < STEP; i++)
            residuals[at + i] = row[at + i] - paeth(left[at + i], above[at + i], corner[at + i]);
}

static bool flush_band(Png *png, bool last, Buffer *file, Error *error) {
    Bytes band = {png->band, png->band_size};
    png->band_size = 0;
    png->adler = isal_adler32(png->adler, band.data, band.size);
    return deflate_band(&png->deflater, band, last, file, error);
}

static void add_row(Png *png, const EncodeOptions *options, int y, const uint8_t *rgba) {
    size_t size = row_bytes(options), padded = padded_row_bytes(options);
    uint8_t *row = png->rows + y % 2 * padded + STEP;
    const uint8_t *above = png->rows + (y + 1) % 2 * padded + STEP;
    if (options->alpha)
        memcpy(row, rgba, size);
    else
        drop_alpha(rgba, options->width, row);
    png->band[png->band_size++] = FILTER_PAETH;
    filter_row(row, above, size, channels_of(options), png->band + png->band_size);
    png->band_size += size;
}

static bool write_png(Encoder *encoder, const void *rows, int count, Error *error) {
    Png *png = encoder->state;
    const EncodeOptions *options = &encoder->options;
    for (int i = 0; i < count; i++) {
        bool fits = png->band_size + 1 + row_bytes(options) <= BAND_BYTES;
        if (!fits && !flush_band(png, false, &encoder->file, error))
            return false;
        add_row(png, options, encoder->row + i,
                (const uint8_t *)rows + (size_t)i * options->width * 4);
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

// Noise grows by less than a sixteenth.
static size_t png_peak_bytes(const EncodeOptions *options) {
    size_t filtered = (1 + row_bytes(options)) * options->height;
    return MIB + sizeof(Png) + filtered + filtered / 16;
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
