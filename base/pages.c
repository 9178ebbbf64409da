#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/parallel.h"

enum { BATCH_BYTES = 2 * 1024 * 1024 };

typedef struct {
    uint8_t *start;
    int advice;
} Advising;

static void advise_batch(void *context, int batch) {
    const Advising *advising = context;
    madvise(advising->start + (size_t)batch * BATCH_BYTES, BATCH_BYTES, advising->advice);
}

// Covers the whole batches inside the block. It is only advice, so a refusal changes nothing.
static void advise(uint8_t *memory, size_t size, int advice) {
    size_t before_page = -(uintptr_t)memory % getpagesize();
    if (memory && size > before_page)
        parallel_for((int)((size - before_page) / BATCH_BYTES), advise_batch,
                     &(Advising){memory + before_page, advice});
}

void *pages_allocate(size_t size) {
    void *memory = malloc(size);
    advise(memory, size, MADV_POPULATE_WRITE);
    return memory;
}

void pages_free(void *memory, size_t size) {
    advise(memory, size, MADV_DONTNEED);
    free(memory);
}
