#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

int file_open_scratch(const char *directory, Error *error) {
    g_autofree char *path = g_build_filename(directory, SCRATCH_PREFIX "XXXXXX", NULL);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        error_set_errno(error, "making a scratch file in %s", directory);
    else
        unlink(path);
    return fd;
}

void file_close(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

bool file_write(int fd, const void *data, size_t size, Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));
        if (count < 0)
            return fail_errno(error, "writing a file");
        done += count;
    }
    return true;
}

// Moves the span's start past what one system call transferred.
static bool advance(Span *span, ssize_t count, Error *error) {
    if (count < 0)
        return fail_errno(error, "transferring a file");
    if (count == 0)
        return fail(error, ERROR_INTERNAL, NULL, "a file ends %zu bytes early", span->size);
    span->offset += count;
    span->size -= count;
    return true;
}

bool span_read(Span span, void *into, Error *error) {
    char *end = (char *)into + span.size;
    while (span.size > 0)
        if (!advance(&span, pread(span.fd, end - span.size, span.size, span.offset), error))
            return false;
    return true;
}

bool span_copy(Span span, int fd, Error *error) {
    while (span.size > 0)
        if (!advance(&span, sendfile(fd, span.fd, &(off_t){span.offset}, span.size), error))
            return false;
    return true;
}

bool span_map(Span span, Bytes *bytes, Error *error) {
    *bytes = bytes_of_text("");
    if (span.size == 0)
        return true;
    size_t lead = span.offset % getpagesize();
    uint8_t *pages =
        mmap(NULL, lead + span.size, PROT_READ, MAP_PRIVATE, span.fd, span.offset - (off_t)lead);
    if (pages == MAP_FAILED)
        return fail_errno(error, "mapping a file");
    *bytes = (Bytes){pages + lead, span.size};
    return true;
}

void span_unmap(Bytes *bytes) {
    size_t lead = (uintptr_t)bytes->data % getpagesize();
    if (bytes->size > 0)
        munmap((void *)(bytes->data - lead), lead + bytes->size);
    *bytes = (Bytes){0};
}
