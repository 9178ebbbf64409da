#include "tests/support/encoding.h"

#include "tests/support/check.h"

Buffer encode_in_strips(const EncodeOptions *options, const void *pixels, int strip) {
    Error error;
    Encoder *encoder = encoder_open(options, &error);
    check_ok(encoder, error);
    size_t row_bytes = 4 * (options->encoding == ENCODING_HDR ? sizeof(float) : 1) * options->width;
    const uint8_t *rows = pixels;
    for (int frame = 0; frame < MAX(options->frames, 1); frame++) {
        for (int row = 0; row < options->height; row += strip) {
            int count = MIN(strip, options->height - row);
            check_ok(encoder_write(encoder, rows, count, &error), error);
            rows += count * row_bytes;
        }
    }
    Buffer file;
    check_ok(encoder_finish(encoder, &file, &error), error);
    encoder_close(encoder);
    assert_true(file.size <= encoder_peak_bytes(options));
    return file;
}
