#include "decoder/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/landlock.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/files.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CHECKER_BYTES (512 * MIB) // a sanitizer holds on to freed memory
#else
#define CHECKER_BYTES 0
#endif

enum { STATM_SIZE = 0, STATM_DATA = 5 };
// Each of six threads may open each of six OpenEXR faces.
enum { MAX_DESCRIPTORS = 64, THREAD_STACK_BYTES = 2 * MIB };

// Any other call fails with EPERM, so that a library can fall back as it would on an old kernel.
// clang-format off
static const int harmless_calls[] = {
    SCMP_SYS(read), SCMP_SYS(readv), SCMP_SYS(pread64), SCMP_SYS(lseek), SCMP_SYS(close),
    SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(pwrite64),
    SCMP_SYS(brk), SCMP_SYS(mremap), SCMP_SYS(munmap), SCMP_SYS(mprotect),
    SCMP_SYS(madvise), SCMP_SYS(futex), SCMP_SYS(set_robust_list), SCMP_SYS(rseq),
    SCMP_SYS(sched_getaffinity), SCMP_SYS(sched_yield), SCMP_SYS(getpid), SCMP_SYS(gettid),
    SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
    SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep), SCMP_SYS(nanosleep), SCMP_SYS(gettimeofday),
    SCMP_SYS(getrandom), SCMP_SYS(restart_syscall), SCMP_SYS(exit), SCMP_SYS(exit_group),
};
// clang-format on

static bool set_limit(int resource, size_t value, Error *error) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, value);
    return setrlimit(resource, &limit) == 0 || fail_errno(error, "limiting the decoder");
}

// Left alone, each thread would take 72 MB of the limit for an arena and a stack it barely uses.
static void make_threads_small(void) {
    mallopt(M_ARENA_MAX, 1);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

static bool limit_resources(Limits limits, Error *error) {
    g_autofree char *usage = NULL;
    if (!g_file_get_contents("/proc/self/statm", &usage, NULL, NULL))
        return fail(error, ERROR_INTERNAL, NULL, "the decoder cannot read /proc/self/statm");
    g_auto(GStrv) pages = g_strsplit(usage, " ", -1);
    size_t mapped = g_ascii_strtoull(pages[STATM_SIZE], NULL, 10) * getpagesize();
    size_t allocated = g_ascii_strtoull(pages[STATM_DATA], NULL, 10) * getpagesize();
    size_t memory = limits.memory + CHECKER_BYTES;
    make_threads_small();
    return set_limit(RLIMIT_DATA, allocated + memory, error) &&
           set_limit(RLIMIT_AS, mapped + memory + limits.mappable, error) &&
           set_limit(RLIMIT_FSIZE, limits.file_size, error) &&
           set_limit(RLIMIT_NOFILE, MAX_DESCRIPTORS, error) && set_limit(RLIMIT_CORE, 0, error);
}

bool landlock_is_available(void) {
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0;
}

// A ruleset with no rules denies every right that it handles. These are those of the first version;
// the later ones need calls that the filter denies.
static bool hide_file_systems(Error *error) {
    struct landlock_ruleset_attr rights = {.handled_access_fs =
                                               (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
    AUTO_CLOSE int ruleset = (int)syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0);
    if (ruleset < 0 || syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
        return fail_errno(error, "confining the decoder with Landlock");
    return true;
}

static bool allow_if(scmp_filter_ctx filter, int call, struct scmp_arg_cmp condition) {
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1, condition) == 0;
}

// Shared anonymous memory is a memory file: its pages outlive their mapping, and so the limits.
static bool allow_mapping(scmp_filter_ctx filter) {
    return allow_if(filter, SCMP_SYS(mmap), SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_SHARED, 0)) &&
           allow_if(filter, SCMP_SYS(mmap), SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS, 0));
}

static bool add_rules(scmp_filter_ctx filter, bool may_open) {
    for (size_t i = 0; i < G_N_ELEMENTS(harmless_calls); i++)
        if (seccomp_rule_add(filter, SCMP_ACT_ALLOW, harmless_calls[i], 0) != 0)
            return false;
    // Landlock does not look at O_PATH, nor at memory files, which an upload may be.
    const int beyond_reading = O_ACCMODE | O_CREAT | O_TRUNC | O_PATH;
    if (may_open &&
        !allow_if(filter, SCMP_SYS(openat), SCMP_A2(SCMP_CMP_MASKED_EQ, beyond_reading, 0)))
        return false;
    // A filter cannot see the flags of clone3(), and ENOSYS sends the C library back to clone().
    return allow_mapping(filter) &&
           seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) == 0 &&
           allow_if(filter, SCMP_SYS(clone),
                    SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD)) &&
           allow_if(filter, SCMP_SYS(tgkill), SCMP_A0(SCMP_CMP_EQ, getpid(), 0)); // for abort()
}

static bool filter_calls(bool may_open, Error *error) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    bool loaded = filter && seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1) == 0 &&
                  add_rules(filter, may_open) && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return loaded || fail(error, ERROR_INTERNAL, NULL,
                          "this system does not let the decoder confine itself with seccomp");
}

bool confine(Limits limits, bool may_reopen, Error *error) {
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return fail_errno(error, "dropping the decoder's privileges");
    bool landlock = landlock_is_available();
    return limit_resources(limits, error) && (!landlock || hide_file_systems(error)) &&
           filter_calls(landlock && may_reopen, error);
}
