#include "image/memory_files.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum { RESERVED = 6 };

static int reserved[RESERVED];
static atomic_int left;

static int memory_file_new(void) {
    return memfd_create("picture", MFD_CLOEXEC);
}

void memory_files_reserve(void) {
    for (int i = 0; i < RESERVED; i++)
        reserved[i] = memory_file_new();
    left = RESERVED;
}

int memory_file_take(void) {
    int index = --left;
    return index >= 0 ? reserved[index] : memory_file_new();
}
