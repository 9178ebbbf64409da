// What each output format provides to image/encode.c.
#pragma once

#include "image/encode.h"

struct Encoder {
    EncodeOptions options; // `frames` is at least 1
    int frame, row;        // where the rows being written start
    Buffer file;
    void *state; // the writer's own
};

typedef struct {
    const char *name, *media_type;
    int max_side;
    bool animates;
    bool (*open)(Encoder *encoder, Error *error);
    bool (*write)(Encoder *encoder, const void *rows, int count, Error *error);
    bool (*finish)(Encoder *encoder, Error *error); // may be NULL
    // Called whenever `state` is set, even if open() failed.
    void (*close)(void *state);
    size_t (*peak_bytes)(const EncodeOptions *options);
} Writer;

extern const Writer png_writer, jpeg_writer, webp_writer, radiance_writer;

// Sets the encoder's state to `size` bytes that are not cleared, and returns it.
void *encoder_allocate_state(Encoder *encoder, size_t size, Error *error);
