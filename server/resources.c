#include "server/resources.h"

#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// What is resident besides the cache and the jobs. Mesa and LLVM take the base with a few workers,
// and each further worker has a context and shaders of its own.
#define BASE_BYTES (200 * MIB)
#define WORKER_BYTES (50 * MIB)
enum { BASE_WORKERS = 3 };

// A connection's buffer, the part of its stack that is used, and a small body.
enum { CONNECTION_BYTES = 192 * 1024 };

#define LEAST_SPARE_BYTES (128 * MIB)

// A file's number, or the quotient of its two. Infinity for "max", or where there is no such file.
static double read_limit(const char *directory, const char *name) {
    g_autofree char *path = g_build_filename(directory, name, NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return INFINITY;
    char *rest;
    double limit = g_ascii_strtod(text, &rest), period = g_ascii_strtod(rest, NULL);
    return limit <= 0 ? INFINITY : period > 0 ? limit / period : limit;
}

// The tightest limit on the way from the process's control group up to the root.
static double cgroup_limit(const char *name) {
    g_autofree char *groups = NULL;
    const char *line = g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL)
                           ? strstr(groups, "0::/")
                           : NULL;
    g_autofree char *group = line ? g_strndup(line + 3, strcspn(line + 3, "\n")) : g_strdup("/");
    double limit = INFINITY;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *directory = g_strconcat("/sys/fs/cgroup", group, NULL);
        limit = fmin(limit, read_limit(directory, name));
    }
    return limit;
}

static size_t available_memory(void) {
    double machine = (double)sysconf(_SC_PHYS_PAGES) * getpagesize();
    double version_1 = read_limit("/sys/fs/cgroup/memory", "memory.limit_in_bytes");
    return (size_t)fmin(machine, fmin(cgroup_limit("memory.max"), version_1));
}

static int available_processors(void) {
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (int)fmin(count, ceil(cgroup_limit("cpu.max")));
}

Machine resources_find_machine(void) {
    return (Machine){available_memory(), available_processors()};
}

// A container with little memory and no limit on processors must not spend it all on workers.
static int usual_workers(size_t memory, int processors) {
    size_t for_more = (MAX(memory, BASE_BYTES) - BASE_BYTES) / 4;
    return (int)MIN((size_t)processors, BASE_WORKERS + for_more / WORKER_BYTES);
}

static size_t spare_bytes(size_t memory, int workers) {
    size_t base = BASE_BYTES + MAX(workers - BASE_WORKERS, 0) * WORKER_BYTES;
    if (memory >= base + LEAST_SPARE_BYTES)
        return memory - base;
    log_write(LOG_WARNING, "%zu MiB of memory is too little: with %d workers it may take %zu MiB",
              memory / MIB, workers, (base + LEAST_SPARE_BYTES) / MIB);
    return LEAST_SPARE_BYTES;
}

Resources resources_plan(const Options *options, Machine machine) {
    size_t memory = options->memory_mb ? options->memory_mb * MIB : machine.memory;
    int workers = options->workers ? options->workers : usual_workers(memory, machine.processors);
    size_t spare = spare_bytes(memory, workers);
    size_t connections = MIN((size_t)options->max_connections, spare / 6 / CONNECTION_BYTES);
    size_t connection_bytes = connections * CONNECTION_BYTES;
    size_t cache_bytes = MIN(options->cache_mb * MIB, spare / 2 - connection_bytes);
    if (cache_bytes < options->cache_mb * MIB)
        log_write(LOG_WARNING, "the cache is cut to %zu MiB, to leave room for work in %zu MiB",
                  cache_bytes / MIB, memory / MIB);
    if (connections < (size_t)options->max_connections)
        log_write(LOG_WARNING, "connections are cut to %zu, to leave room for work in %zu MiB",
                  connections, memory / MIB);
    // Decoders run at a low priority, so as many again as there are workers starve no picture.
    return (Resources){.workers = workers,
                       .decoders = workers,
                       .connections = (int)connections,
                       .cache_bytes = cache_bytes,
                       .job_bytes = spare - connection_bytes - cache_bytes};
}

void resources_tune_process(void) {
    // With fixed thresholds, large blocks always go back to the system when they are freed, and
    // small ones are reused without new page faults.
    mallopt(M_MMAP_THRESHOLD, 4 * MIB);
    mallopt(M_TRIM_THRESHOLD, 16 * MIB);
    mallopt(M_ARENA_MAX, 4);
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
}
