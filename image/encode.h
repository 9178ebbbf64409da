// Turns pixels into a picture file, a few rows at a time, while they are still in the CPU's cache.
// An encoder may move between threads, but only one uses it at a time.
#pragma once

#include "base/bytes.h"

typedef enum { ENCODING_PNG, ENCODING_JPEG, ENCODING_WEBP, ENCODING_HDR } Encoding;

typedef struct {
    Encoding encoding;
    int width, height;
    bool alpha;      // keep the fourth channel, which is not premultiplied; JPEG and HDR drop it
    int quality;     // 1 to 100, for JPEG and WebP
    int frames;      // more than 1 makes a looping animation, for WebP
    double duration; // of the whole animation, in seconds
} EncodeOptions;

typedef struct Encoder Encoder;

Encoder *encoder_open(const EncodeOptions *options, Error *error);

// Takes the next `count` rows from the top, with no padding: RGBA in bytes, or for ENCODING_HDR in
// floats. Each frame follows the last, and no call spans two. The same calls give the same file.
bool encoder_write(Encoder *encoder, const void *rows, int count, Error *error);

// After the last row, moves the file into `file`.
bool encoder_finish(Encoder *encoder, Buffer *file, Error *error);

// Accepts NULL.
void encoder_close(Encoder *encoder);

// The most memory that an encoder takes, its file included.
size_t encoder_peak_bytes(const EncodeOptions *options);

const char *encoding_media_type(Encoding encoding);
