#include "server/resources.h"

#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// What is resident besides the cache and the jobs: Mesa, LLVM and the connections.
#define BASE_BYTES (200 * MIB)
#define LEAST_JOB_BYTES (64 * MIB)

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

Resources resources_plan(const Options *options) {
    size_t memory = options->memory_mb ? options->memory_mb * MIB : available_memory();
    size_t spare = MAX(memory, BASE_BYTES + 2 * LEAST_JOB_BYTES) - BASE_BYTES;
    Resources resources = {.workers = options->workers ? options->workers : available_processors(),
                           .cache_bytes = MIN(options->cache_mb * MIB, spare / 2)};
    // Decoders run at a low priority, so as many again as there are workers starve no picture.
    resources.decoders = resources.workers;
    resources.job_bytes = spare - resources.cache_bytes;
    if (resources.cache_bytes < options->cache_mb * MIB)
        log_write(LOG_WARNING, "the cache is cut to %zu MiB, to leave room for work in %zu MiB",
                  resources.cache_bytes / MIB, memory / MIB);
    return resources;
}

void resources_tune_process(void) {
    // With fixed thresholds, large blocks always go back to the system when they are freed, and
    // small ones are reused without new page faults.
    mallopt(M_MMAP_THRESHOLD, 1 * MIB);
    mallopt(M_TRIM_THRESHOLD, 8 * MIB);
    mallopt(M_ARENA_MAX, 4);
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
}
