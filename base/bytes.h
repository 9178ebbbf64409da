// Runs of bytes in memory. GLib's containers abort when memory runs out, so anything whose size
// a stranger decides goes in a Buffer, which fails one request instead.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define MIB ((size_t)1 << 20)

// Borrowed.
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

// Owned, from malloc. All zeros is an empty one.
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

// The text without its NUL.
Bytes bytes_of_text(const char *text);
bool bytes_start_with(Bytes bytes, const void *prefix, size_t size);

// Makes room for `extra` more bytes after `size`.
bool buffer_reserve(Buffer *buffer, size_t extra, Error *error);
bool buffer_append(Buffer *buffer, const void *data, size_t size, Error *error);
Bytes buffer_bytes(const Buffer *buffer);
void buffer_free(Buffer *buffer);
