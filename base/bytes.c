#include "base/bytes.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

Bytes bytes_of_text(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

bool bytes_start_with(Bytes bytes, const void *prefix, size_t size) {
    return bytes.size >= size && memcmp(bytes.data, prefix, size) == 0;
}

bool buffer_reserve(Buffer *buffer, size_t extra, Error *error) {
    if (extra <= buffer->capacity - buffer->size)
        return true;
    size_t capacity = MAX(buffer->size + extra, 2 * buffer->capacity);
    uint8_t *data = realloc(buffer->data, capacity);
    if (!data)
        return fail_errno(error, "allocating %zu bytes", capacity);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool buffer_append(Buffer *buffer, const void *data, size_t size, Error *error) {
    if (size == 0)
        return true;
    if (!buffer_reserve(buffer, size, error))
        return false;
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    return true;
}

Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer->data, buffer->size};
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
