// Whole reads and writes on descriptors.
#pragma once

#include <sys/types.h>

#include "base/bytes.h"

// A part of an open file. The descriptor is borrowed unless a function says otherwise.
typedef struct {
    int fd;
    off_t offset;
    size_t size;
} Span;

#define SCRATCH_PREFIX "scratch-"

// A file with no name in `directory`, which vanishes when it is closed. -1 on failure.
int file_open_scratch(const char *directory, Error *error);

// Closes `*fd` unless it is negative, and sets it to -1.
void file_close(int *fd);
#define AUTO_CLOSE __attribute__((cleanup(file_close)))

bool file_write(int fd, const void *data, size_t size, Error *error);

// Fills `into` with all of the span. A file that ends early is an error.
bool span_read(Span span, void *into, Error *error);

// Writes the span at the position of `fd`.
bool span_copy(Span span, int fd, Error *error);

// Maps the span for reading, until span_unmap().
bool span_map(Span span, Bytes *bytes, Error *error);
void span_unmap(Bytes *bytes);
