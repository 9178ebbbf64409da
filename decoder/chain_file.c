#include "decoder/chain_file.h"

#include <fcntl.h>
#include <linux/mman.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parallel.h"
#include "sky/levels.h"

#define HUGE_PAGE_BYTES (2 * MIB)

int chain_file_new(int face_size, Error *error) {
    int fd = memfd_create("chain", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0 || ftruncate(fd, (off_t)chain_bytes(face_size)) != 0 ||
        fcntl(fd, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK) != 0) {
        error_set_errno(error, "making a memory file for a sky");
        file_close(&fd);
    }
    return fd;
}

// Faulting a chain in by small pages, and freeing it, costs more than decoding into it. Systems
// seldom give shared memory huge pages unasked, but since Linux 6.1 they collapse any range that
// holds a page. Both calls are only advice.
static void make_resident(void *chain, int index) {
    volatile uint8_t *page = (uint8_t *)chain + index * HUGE_PAGE_BYTES;
    *page = 0;
    if (madvise((void *)page, HUGE_PAGE_BYTES, MADV_COLLAPSE) != 0)
        madvise((void *)page, HUGE_PAGE_BYTES, MADV_POPULATE_WRITE);
}

bool chain_file_map(int fd, Cube *top, Error *error) {
    size_t size = chain_bytes(top->size);
    uint8_t *room =
        mmap(NULL, size + HUGE_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return fail_errno(error, "making room for a sky");
    uint8_t *aligned = room + -(uintptr_t)room % HUGE_PAGE_BYTES;
    top->texels = mmap(aligned, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0);
    if (top->texels == MAP_FAILED)
        return fail_errno(error, "mapping a sky");
    parallel_for((int)(size / HUGE_PAGE_BYTES), make_resident, aligned);
    return true;
}

bool chain_file_seal(int fd, Error *error) {
    return fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SEAL) == 0 ||
           fail_errno(error, "sealing a sky");
}
