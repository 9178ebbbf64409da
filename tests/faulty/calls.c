// Stands between the daemon and the C library, as tests/support/faulty.h describes.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/support/faulty.h"

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static Faulty *faults = &(Faulty){0};

__attribute__((constructor)) static void map_faults(void) {
    const char *path = getenv(FAULTS_VARIABLE);
    if (!path)
        return;
    AUTO_CLOSE int fd = open(path, O_RDWR);
    faults = mmap(NULL, sizeof *faults, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    unsetenv(FAULTS_VARIABLE); // the decoders are left alone
}

// `name` is as for openat(), or empty for the descriptor's own file.
static bool is_in_data(int fd, const char *name) {
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = *name == '/' ? realpath(name, NULL) : g_file_read_link(link, NULL);
    return g_str_has_prefix(path ? path : name, faults->data);
}

// Its rounds come when they will, and would put the count out.
static bool is_janitor(void) {
    char name[16] = "";
    pthread_getname_np(pthread_self(), name, sizeof name);
    return strcmp(name, "janitor") == 0;
}

static bool reaches_zero(atomic_int *countdown) {
    return *countdown > 0 && --*countdown == 0;
}

// Counts a step, and says whether the disk has room for it.
static bool step(int fd, const char *name) {
    bool armed = faults->steps_to_kill || faults->steps_to_full_disk || faults->disk_is_full;
    if (!armed || !is_in_data(fd, name) || is_janitor())
        return true;
    if (reaches_zero(&faults->steps_to_kill))
        raise(SIGKILL);
    if (reaches_zero(&faults->steps_to_full_disk))
        faults->disk_is_full = true;
    errno = ENOSPC;
    return !faults->disk_is_full;
}

ssize_t write(int fd, const void *data, size_t size) {
    return step(fd, "") ? REAL(write)(fd, data, size) : -1;
}

ssize_t sendfile(int to, int from, off_t *offset, size_t size) {
    return step(to, "") ? REAL(sendfile)(to, from, offset, size) : -1;
}

int mkdirat(int parent, const char *name, mode_t mode) {
    return step(parent, name) ? REAL(mkdirat)(parent, name, mode) : -1;
}

int linkat(int old_parent, const char *old, int parent, const char *name, int flags) {
    return step(parent, name) ? REAL(linkat)(old_parent, old, parent, name, flags) : -1;
}

int renameat(int old_parent, const char *old, int parent, const char *name) {
    return step(parent, name) ? REAL(renameat)(old_parent, old, parent, name) : -1;
}

int unlinkat(int parent, const char *name, int flags) {
    step(parent, name); // removing takes no room
    return REAL(unlinkat)(parent, name, flags);
}

int unlink(const char *path) {
    return unlinkat(AT_FDCWD, path, 0);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    size_t too_many = faults->too_many_bytes;
    return too_many && size >= too_many ? ENOMEM : REAL(posix_memalign)(block, alignment, size);
}
