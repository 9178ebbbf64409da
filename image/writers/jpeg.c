// Baseline JPEG with 4:2:0 chroma, through libjpeg-turbo's scanline interface, which streams.

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "image/writers/writer.h"

enum { OUTPUT_STEP = 64 << 10 };

typedef struct {
    struct jpeg_compress_struct library; // first, so that a callback's argument is the Jpeg
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    Buffer *file;
    // libjpeg's callbacks cannot return a failure: they fill in `error` and jump to `failed`.
    Error *error;
    jmp_buf failed;
} Jpeg;

static void on_error(j_common_ptr library) {
    Jpeg *jpeg = (Jpeg *)library;
    char message[JMSG_LENGTH_MAX];
    jpeg->errors.format_message(library, message);
    error_set(jpeg->error, ERROR_INTERNAL, NULL, "writing a JPEG: %s", message);
    longjmp(jpeg->failed, 1);
}

static void offer_room(j_compress_ptr library) {
    Jpeg *jpeg = (Jpeg *)library;
    if (!buffer_reserve(jpeg->file, OUTPUT_STEP, jpeg->error))
        longjmp(jpeg->failed, 1);
    jpeg->destination.next_output_byte = jpeg->file->data + jpeg->file->size;
    jpeg->destination.free_in_buffer = OUTPUT_STEP;
}

static boolean on_output_full(j_compress_ptr library) {
    ((Jpeg *)library)->file->size += OUTPUT_STEP;
    offer_room(library);
    return TRUE;
}

static void on_output_end(j_compress_ptr library) {
    Jpeg *jpeg = (Jpeg *)library;
    jpeg->file->size += OUTPUT_STEP - jpeg->destination.free_in_buffer;
}

static void start(Jpeg *jpeg, const EncodeOptions *options) {
    j_compress_ptr library = &jpeg->library;
    library->err = jpeg_std_error(&jpeg->errors);
    jpeg->errors.error_exit = on_error;
    jpeg_create_compress(library);
    library->dest = &jpeg->destination;
    library->image_width = options->width;
    library->image_height = options->height;
    library->input_components = 4;
    library->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(library);
    jpeg_set_quality(library, options->quality, TRUE);
    jpeg_start_compress(library, TRUE);
}

static bool open_jpeg(Encoder *encoder, Error *error) {
    Jpeg *jpeg = encoder_allocate_state(encoder, sizeof *jpeg, error);
    if (!jpeg)
        return false;
    *jpeg = (Jpeg){.destination = {.init_destination = offer_room,
                                   .empty_output_buffer = on_output_full,
                                   .term_destination = on_output_end},
                   .file = &encoder->file,
                   .error = error};
    if (setjmp(jpeg->failed))
        return false;
    start(jpeg, &encoder->options);
    return true;
}

static void compress_rows(j_compress_ptr library, const uint8_t *rows, int count) {
    for (int i = 0; i < count; i++) {
        JSAMPROW row = (JSAMPROW)rows + (size_t)i * library->image_width * 4;
        jpeg_write_scanlines(library, &row, 1);
    }
    if (library->next_scanline == library->image_height)
        jpeg_finish_compress(library);
}

static bool write_jpeg(Encoder *encoder, const void *rows, int count, Error *error) {
    Jpeg *jpeg = encoder->state;
    jpeg->error = error;
    if (setjmp(jpeg->failed))
        return false;
    compress_rows(&jpeg->library, rows, count);
    return true;
}

static void close_jpeg(void *state) {
    jpeg_destroy_compress(state);
    free(state);
}

// Noise at quality 100 takes about two bytes a pixel, of a picture padded to blocks of 16.
static size_t jpeg_peak_bytes(const EncodeOptions *options) {
    return MIB + 3 * ((size_t)options->width + 16) * (options->height + 16);
}

const Writer jpeg_writer = {
    .name = "JPEG",
    .media_type = "image/jpeg",
    .max_side = JPEG_MAX_DIMENSION,
    .open = open_jpeg,
    .write = write_jpeg,
    .close = close_jpeg,
    .peak_bytes = jpeg_peak_bytes,
};
