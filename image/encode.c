#include "image/encode.h"

#include <glib.h>
#include <stdlib.h>

#include "image/writers/writer.h"

static const Writer *const writers[] = {
    [ENCODING_PNG] = &png_writer,
    [ENCODING_JPEG] = &jpeg_writer,
    [ENCODING_WEBP] = &webp_writer,
    [ENCODING_HDR] = &radiance_writer,
};

static const Writer *writer_of(const Encoder *encoder) {
    return writers[encoder->options.encoding];
}

static bool check_options(const EncodeOptions *options, Error *error) {
    const Writer *writer = writers[options->encoding];
    int width = options->width, height = options->height;
    if (MIN(width, height) < 1 || MAX(width, height) > writer->max_side)
        return fail(error, ERROR_BAD_PARAMETER, "format",
                    "a %s picture is 1 to %d pixels a side, not %dx%d", writer->name,
                    writer->max_side, width, height);
    if (options->frames > 1 && !writer->animates)
        return fail(error, ERROR_BAD_PARAMETER, "frames",
                    "a %s picture has one frame; use format=webp for an animation", writer->name);
    return true;
}

void *encoder_allocate_state(Encoder *encoder, size_t size, Error *error) {
    encoder->state = malloc(size);
    if (!encoder->state)
        error_set_errno(error, "allocating a %s encoder", writer_of(encoder)->name);
    return encoder->state;
}

Encoder *encoder_open(const EncodeOptions *options, Error *error) {
    if (!check_options(options, error))
        return NULL;
    Encoder *encoder = g_new0(Encoder, 1);
    encoder->options = *options;
    encoder->options.frames = MAX(options->frames, 1);
    if (!writer_of(encoder)->open(encoder, error)) {
        encoder_close(encoder);
        return NULL;
    }
    return encoder;
}

bool encoder_write(Encoder *encoder, const void *rows, int count, Error *error) {
    const EncodeOptions *options = &encoder->options;
    if (encoder->frame == options->frames || count < 1 || count > options->height - encoder->row)
        return fail(error, ERROR_INTERNAL, NULL, "%d rows do not fit at row %d of frame %d", count,
                    encoder->row, encoder->frame);
    if (!writer_of(encoder)->write(encoder, rows, count, error))
        return false;
    encoder->row += count;
    if (encoder->row == options->height) {
        encoder->row = 0;
        encoder->frame++;
    }
    return true;
}

bool encoder_finish(Encoder *encoder, Buffer *file, Error *error) {
    if (encoder->frame < encoder->options.frames)
        return fail(error, ERROR_INTERNAL, NULL, "the picture stops at row %d of frame %d",
                    encoder->row, encoder->frame);
    const Writer *writer = writer_of(encoder);
    if (writer->finish && !writer->finish(encoder, error))
        return false;
    *file = encoder->file;
    encoder->file = (Buffer){0};
    return true;
}

void encoder_close(Encoder *encoder) {
    if (!encoder)
        return;
    if (encoder->state)
        writer_of(encoder)->close(encoder->state);
    buffer_free(&encoder->file);
    g_free(encoder);
}

size_t encoder_peak_bytes(const EncodeOptions *options) {
    return writers[options->encoding]->peak_bytes(options);
}

const char *encoding_media_type(Encoding encoding) {
    return writers[encoding]->media_type;
}
