// Children that misbehave, run through the product's launcher with tasks of this program's own.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parallel.h"
#include "decoder/child.h"
#include "decoder/unzip.h"
#include "image/memory_files.h"
#include "tests/support/check.h"
#include "tests/support/no_landlock.h"
#include "tests/support/zips.h"

#define TASK(name)                                                                                 \
    static bool name(const cJSON *request G_GNUC_UNUSED, const ChildFiles *files G_GNUC_UNUSED,    \
                     cJSON *reply G_GNUC_UNUSED, Error *error G_GNUC_UNUSED)

enum { MOST_DESCRIPTORS = 256 };

TASK(describe_self) {
    int descriptors = 0;
    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++)
        descriptors += lseek(fd, 0, SEEK_CUR) >= 0 || errno != EBADF;
    cJSON_AddNumberToObject(reply, "descriptors", descriptors);
    cJSON_AddNumberToObject(reply, "pid", getpid());
    cJSON_AddNumberToObject(reply, "width", parallel_width());
    cJSON_AddBoolToObject(reply, "has_secret", g_getenv("SKYBOXD_TOKEN") != NULL);
    return true;
}

TASK(crash) {
    abort();
}

TASK(hang) {
    g_usleep(600 * G_USEC_PER_SEC);
    return true;
}

TASK(take_memory) {
    void *memory = mmap(NULL, 2048 * MIB, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory != MAP_FAILED || fail_errno(error, "allocating");
}

TASK(insist_on_memory) {
    static void *volatile memory;
    memory = g_malloc(2048 * MIB);
    return memory != NULL;
}

TASK(map_too_much) {
    void *memory = mmap(NULL, 2048 * MIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory != MAP_FAILED || fail_errno(error, "mapping");
}

TASK(say_too_much) {
    g_autofree char *text = g_strnfill(9 * MIB, 'x');
    json_add_text(reply, "text", text);
    return true;
}

TASK(write_too_much) {
    return pwrite(files->output, "x", 1, 1024 * MIB) == 1 || fail_errno(error, "writing");
}

TASK(end_without_reply) {
    _exit(0);
}

TASK(blame_the_token) {
    return fail(error, ERROR_UNAUTHORIZED, NULL, "who are you?");
}

TASK(unpack) {
    Unzipper unzipper = {.scratch = files->output, .max_bytes = MIB, .members = members_new()};
    Bytes zip;
    return span_map((Span){files->inputs[0], 0, lseek(files->inputs[0], 0, SEEK_END)}, &zip,
                    error) &&
           unzip(&unzipper, zip, "", false, error);
}

static void *do_nothing(void *argument) {
    return argument;
}

static bool can_start_a_thread(void) {
    pthread_t thread;
    return pthread_create(&thread, NULL, do_nothing, NULL) == 0 && pthread_join(thread, NULL) == 0;
}

static int reopen(int fd, int flags) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    return open(path, flags);
}

static bool can_fork(void) {
    pid_t pid = fork();
    if (pid == 0)
        _exit(0);
    return pid > 0;
}

// Replies with the name of each thing that worked.
TASK(try_everything) {
    const char *path = json_get_text(request, "path");
    g_autofree char *new_path = g_strconcat(path, ".new", NULL);
    int input = files->inputs[0];
    const struct {
        const char *name;
        bool worked;
    } attempts[] = {
        {"read a file", open(path, O_RDONLY) >= 0},
        {"write a file", open(path, O_WRONLY) >= 0},
        {"locate a file", open(path, O_PATH) >= 0},
        {"create a file", open(new_path, O_CREAT | O_RDONLY, 0600) >= 0},
        {"remove a file", unlink(path) == 0},
        {"make a network socket", socket(AF_INET, SOCK_STREAM, 0) >= 0},
        {"make a local socket", socket(AF_UNIX, SOCK_STREAM, 0) >= 0},
        {"fork", can_fork()},
        {"exec", execv(path, (char *[]){"", NULL}) == 0 || errno != EPERM},
        {"signal the test", kill((pid_t)cJSON_GetNumberValue(json_get(request, "pid")), 0) == 0},
        {"be traced", ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0},
        {"change its priority", setpriority(PRIO_PROCESS, 0, 19) == 0},
        {"write its input", pwrite(input, "x", 1, 0) == 1},
        {"cut its input", ftruncate(input, 0) == 0},
        {"map its input to write", mmap(NULL, 1, PROT_WRITE, MAP_SHARED, input, 0) != MAP_FAILED},
        {"reopen its input to write", reopen(input, O_RDWR) >= 0},
        {"reopen its input to cut", reopen(input, O_RDONLY | O_TRUNC) >= 0},
        {"make a memory file", memfd_create("own", 0) >= 0},
        {"make shared memory",
         mmap(NULL, 1, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED},
        {"grow its standard error", pwrite(STDERR_FILENO, "x", 1, 32 * MIB) == 1},
        {"read its input", pread(input, &(char){0}, 1, 0) == 1},
        {"start a thread", can_start_a_thread()},
        {"reopen a memory file", reopen(memory_file_take(), O_RDONLY) >= 0},
    };
    g_autoptr(GString) worked = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++)
        if (attempts[i].worked)
            g_string_append_printf(worked, "%s; ", attempts[i].name);
    json_add_text(reply, "worked", worked->str);
    return true;
}

static bool load_nothing(Error *error G_GNUC_UNUSED) {
    return true;
}

enum {
    DESCRIBE_SELF,
    CRASH,
    HANG,
    TAKE_MEMORY,
    INSIST_ON_MEMORY,
    MAP_TOO_MUCH,
    SAY_TOO_MUCH,
    WRITE_TOO_MUCH,
    END_WITHOUT_REPLY,
    BLAME_THE_TOKEN,
    UNPACK,
    TRY_EVERYTHING,
    TRY_AFTER_LOADING,
};

static const ChildTask tasks[] = {
    [DESCRIBE_SELF] = {.run = describe_self},
    [CRASH] = {.run = crash},
    [HANG] = {.run = hang},
    [TAKE_MEMORY] = {.run = take_memory},
    [INSIST_ON_MEMORY] = {.run = insist_on_memory},
    [MAP_TOO_MUCH] = {.run = map_too_much},
    [SAY_TOO_MUCH] = {.run = say_too_much},
    [WRITE_TOO_MUCH] = {.run = write_too_much},
    [END_WITHOUT_REPLY] = {.run = end_without_reply},
    [BLAME_THE_TOKEN] = {.run = blame_the_token},
    [UNPACK] = {.run = unpack},
    [TRY_EVERYTHING] = {.reopens = true, .run = try_everything},
    [TRY_AFTER_LOADING] = {.load = load_nothing, .run = try_everything},
};

static int setup(void **state) {
    *state = launchers_new();
    return 0;
}

static int teardown(void **state) {
    launchers_free(*state);
    return 0;
}

static ChildJob job_for(int task) {
    static const cJSON empty = {.type = cJSON_Object};
    return (ChildJob){task, &empty, {.output = -1}, {.memory = 64 * MIB}, .timeout = 60};
}

static int memory_file(Bytes content) {
    int fd = memfd_create("test", 0);
    Error error;
    check_ok(file_write(fd, content.data, content.size, &error), error);
    return fd;
}

static cJSON *run(Launchers *launchers, ChildJob job) {
    Error error;
    cJSON *reply = child_run(launchers, &job, &error);
    check_ok(reply, error);
    return reply;
}

static int number_in(const cJSON *reply, const char *key) {
    return (int)cJSON_GetNumberValue(json_get(reply, key));
}

static void check_costs_one_job(Launchers *launchers, ChildJob job, ErrorCode code,
                                const char *words) {
    Error error;
    check_refused(child_run(launchers, &job, &error), error, code, words);
    cJSON_Delete(run(launchers, job_for(DESCRIBE_SELF)));
}

static void only_the_job_that_asks_spares_a_processor(void **state) {
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    ChildJob sparing = job_for(DESCRIBE_SELF);
    sparing.spare_processor = true;
    g_autoptr(cJSON) narrow = run(*state, sparing), wide = run(*state, job_for(DESCRIBE_SELF));
    assert_int_equal(number_in(narrow, "width"),
                     CLAMP(CPU_COUNT(&allowed) - 1, 1, parallel_width()));
    assert_int_equal(number_in(wide, "width"), parallel_width());
}

static void a_crash_is_a_bad_image(void **state) {
    check_costs_one_job(*state, job_for(CRASH), ERROR_BAD_IMAGE, "crashed");
}

static void a_hang_is_ended(void **state) {
    ChildJob job = job_for(HANG);
    job.timeout = 1;
    check_costs_one_job(*state, job, ERROR_TOO_LARGE, "the 1 s allowed");
}

static void memory_is_limited(void **state) {
    check_costs_one_job(*state, job_for(MAP_TOO_MUCH), ERROR_TOO_LARGE, "memory");
    check_costs_one_job(*state, job_for(INSIST_ON_MEMORY), ERROR_TOO_LARGE, "memory");
    ChildJob job = job_for(TAKE_MEMORY);
    job.limits.mappable = 4096 * MIB;
    check_costs_one_job(*state, job, ERROR_TOO_LARGE, "memory");
}

static void files_are_limited(void **state) {
    AUTO_CLOSE int output = memory_file(bytes_of_text(""));
    ChildJob job = job_for(WRITE_TOO_MUCH);
    job.files.output = output;
    check_costs_one_job(*state, job, ERROR_TOO_LARGE, "space");
    check_costs_one_job(*state, job_for(SAY_TOO_MUCH), ERROR_TOO_LARGE, "too many files");
}

static void a_senseless_reply_is_not_believed(void **state) {
    check_costs_one_job(*state, job_for(END_WITHOUT_REPLY), ERROR_BAD_IMAGE, "makes no sense");
    check_costs_one_job(*state, job_for(BLAME_THE_TOKEN), ERROR_BAD_IMAGE, "makes no sense");
}

static void a_full_scratch_disk_is_storage_full(void **state) {
    ZipWriter writer = {0};
    zip_add_sky(&writer, "", smooth_sky, 8);
    AUTO_BUFFER Buffer zip = zip_finish(&writer);
    AUTO_CLOSE int input = memory_file(buffer_bytes(&zip));
    AUTO_CLOSE int full = open("/dev/full", O_WRONLY);
    ChildJob job = job_for(UNPACK);
    job.files = (ChildFiles){.inputs = {input}, .input_count = 1, .output = full};
    check_costs_one_job(*state, job, ERROR_STORAGE_FULL, "No space");
}

static void each_job_gets_a_new_process_with_nothing_of_ours(void **state) {
    g_setenv("SKYBOXD_TOKEN", "secret", true);
    AUTO_CLOSE int inheritable = memory_file(bytes_of_text("secret"));
    assert_true(inheritable >= 0);
    g_autoptr(cJSON) first = run(*state, job_for(DESCRIBE_SELF));
    g_autoptr(cJSON) second = run(*state, job_for(DESCRIBE_SELF));
    assert_int_not_equal(number_in(first, "pid"), number_in(second, "pid"));
    assert_true(cJSON_IsFalse(json_get(second, "has_secret")));
    // The three standard ones, the request, the reply, and the file behind standard error.
    assert_int_equal(number_in(second, "descriptors"), 6);
}

static void run_several(void *launchers, int index) {
    Error error;
    ChildJob job = job_for(index % 2 ? END_WITHOUT_REPLY : DESCRIBE_SELF);
    g_autoptr(cJSON) reply = child_run(launchers, &job, &error);
    g_assert((reply == NULL) == (index % 2));
}

static void jobs_at_once_get_their_own_answers(void **state) {
    parallel_for(40, run_several, *state);
}

static void check_only_these_work(Launchers *launchers, int task, const char *expected) {
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_autoptr(cJSON) request = cJSON_CreateObject();
    json_add_text(request, "path", path);
    cJSON_AddNumberToObject(request, "pid", getpid());
    AUTO_CLOSE int input = memory_file(bytes_of_text("an upload"));
    ChildJob job = job_for(task);
    job.request = request;
    job.limits.file_size = 64 * MIB;
    job.files = (ChildFiles){.inputs = {input}, .input_count = 1, .output = -1};
    g_autoptr(cJSON) reply = run(launchers, job);
    unlink(path);
    assert_string_equal(json_get_text(reply, "worked"), expected);
}

#define COMPUTING "read its input; start a thread; "

static void a_child_can_only_compute(void **state) {
    check_only_these_work(*state, TRY_EVERYTHING,
                          landlock_is_available() ? COMPUTING "reopen a memory file; " : COMPUTING);
    check_only_these_work(*state, TRY_AFTER_LOADING, COMPUTING);
}

static void without_landlock_a_child_opens_nothing(void **state) {
    lose_landlock();
    check_only_these_work(*state, TRY_EVERYTHING, COMPUTING);
}

static bool is_child_of(const char *pid, pid_t parent) {
    g_autofree char *path = g_strdup_printf("/proc/%s/status", pid);
    g_autofree char *line = g_strdup_printf("\nPPid:\t%d\n", parent);
    g_autofree char *status = NULL;
    return g_ascii_isdigit(*pid) && g_file_get_contents(path, &status, NULL, NULL) &&
           strstr(status, line);
}

// The only child of a process, once it has one.
static pid_t wait_for_child_of(pid_t parent) {
    for (;; g_usleep(1000)) {
        g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
        for (const char *pid; (pid = g_dir_read_name(processes));)
            if (is_child_of(pid, parent))
                return (pid_t)g_ascii_strtoll(pid, NULL, 10);
    }
}

static void a_child_gives_way_and_dies_with_the_daemon(void **state) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t daemon = fork();
    if (daemon == 0) {
        ChildJob job = job_for(HANG);
        job.timeout = 600;
        _exit(child_run(*state, &job, &(Error){0}) != NULL);
    }
    pid_t launcher = wait_for_child_of(daemon), child = wait_for_child_of(launcher);
    while (getpriority(PRIO_PROCESS, child) < 10)
        g_usleep(1000);
    kill(daemon, SIGKILL);
    assert_int_equal(waitpid(daemon, NULL, 0), daemon);
    assert_int_equal(waitpid(launcher, NULL, 0), launcher);
    assert_int_equal(kill(child, 0), -1);
}

static void a_launcher_that_was_killed_is_replaced(void **state) {
    cJSON_Delete(run(*state, job_for(DESCRIBE_SELF)));
    pid_t launcher = wait_for_child_of(getpid());
    kill(launcher, SIGKILL);
    waitid(P_PID, launcher, &(siginfo_t){0}, WEXITED | WNOWAIT);
    cJSON_Delete(run(*state, job_for(DESCRIBE_SELF)));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(int argc, char **argv) {
    launcher_run_if_asked(argc, argv, tasks);
    const struct CMUnitTest tests[] = {
        TEST(a_child_gives_way_and_dies_with_the_daemon),
        TEST(a_launcher_that_was_killed_is_replaced),
        TEST(only_the_job_that_asks_spares_a_processor),
        TEST(a_crash_is_a_bad_image),
        TEST(a_hang_is_ended),
        TEST(memory_is_limited),
        TEST(files_are_limited),
        TEST(a_senseless_reply_is_not_believed),
        TEST(a_full_scratch_disk_is_storage_full),
        TEST(each_job_gets_a_new_process_with_nothing_of_ours),
        TEST(jobs_at_once_get_their_own_answers),
        TEST(a_child_can_only_compute),
        TEST(without_landlock_a_child_opens_nothing), // last, since there is no way back
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
