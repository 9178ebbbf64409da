// The daemon's side of a job: starting launchers, sending orders and judging how children ended.
#include "decoder/child.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "decoder/launcher.h"

typedef struct {
    pid_t pid;
    int socket;
} Launcher;

struct Launchers {
    pthread_mutex_t lock;
    GQueue idle;
};

// The daemon's environment holds its secrets. A child gets only what finds and checks libraries.
static char **clean_environment(void) {
    static const char *const kept[] = {
        "LD_LIBRARY_PATH", "LIBGL_DRIVERS_PATH", "__EGL_VENDOR_LIBRARY_FILENAMES",
        "ASAN_OPTIONS",    "TSAN_OPTIONS",       "UBSAN_OPTIONS",
        "G_SLICE"};
    char **environment = g_new0(char *, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (g_getenv(kept[i]))
            environment = g_environ_setenv(environment, kept[i], g_getenv(kept[i]), true);
    return environment;
}

// A launcher ends when its socket closes. It ignores the signals that stop the daemon, which may be
// sent to its whole group, so that uploads in flight can finish.
static int spawn_launcher(int socket, pid_t *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, LAUNCHER_SOCKET);
    for (int fd = 0; fd < LAUNCHER_SOCKET; fd++)
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, LAUNCHER_SOCKET + 1);

    sigset_t all, stopping;
    sigfillset(&all);
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &stopping);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    g_auto(GStrv) environment = clean_environment();
    int result = posix_spawn(pid, "/proc/self/exe", &actions, &attributes,
                             (char *[]){"skyboxd", LAUNCHER_ARGUMENT, NULL}, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

static Launcher *launcher_start(Error *error) {
    int ends[2];
    pid_t pid;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        int failure = spawn_launcher(ends[1], &pid);
        close(ends[1]);
        if (!failure)
            return g_memdup2(&(Launcher){pid, ends[0]}, sizeof(Launcher));
        close(ends[0]);
        errno = failure;
    }
    error_set_errno(error, "starting the decoder from /proc/self/exe");
    return NULL;
}

static void launcher_stop(void *pointer) {
    Launcher *launcher = pointer;
    shutdown(launcher->socket, SHUT_RDWR);
    close(launcher->socket);
    TEMP_FAILURE_RETRY(waitpid(launcher->pid, NULL, 0));
    g_free(launcher);
}

static bool launcher_has_ended(const Launcher *launcher) {
    return recv(launcher->socket, &(char){0}, 1, MSG_DONTWAIT) >= 0 || errno != EAGAIN;
}

static Launcher *take_launcher(Launchers *launchers, Error *error) {
    pthread_mutex_lock(&launchers->lock);
    Launcher *launcher;
    while ((launcher = g_queue_pop_head(&launchers->idle)) && launcher_has_ended(launcher))
        launcher_stop(launcher);
    pthread_mutex_unlock(&launchers->lock);
    return launcher ? launcher : launcher_start(error);
}

static void return_launcher(Launchers *launchers, Launcher *launcher) {
    pthread_mutex_lock(&launchers->lock);
    g_queue_push_head(&launchers->idle, launcher);
    pthread_mutex_unlock(&launchers->lock);
}

Launchers *launchers_new(void) {
    Launchers *launchers = g_new0(Launchers, 1);
    pthread_mutex_init(&launchers->lock, NULL);
    return launchers;
}

void launchers_free(Launchers *launchers) {
    if (!launchers)
        return;
    g_queue_clear_full(&launchers->idle, launcher_stop);
    pthread_mutex_destroy(&launchers->lock);
    g_free(launchers);
}

// The descriptors of an order, all of which it owns.
typedef struct {
    int fds[MAX_ORDER_FILES];
    int count;
} Handed;

static void handed_close(Handed *handed) {
    while (handed->count > 0)
        close(handed->fds[--handed->count]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Handed, handed_close)

static bool hand(Handed *handed, int fd, Error *error) {
    if (fd < 0)
        return fail_errno(error, "opening a file for the decoder");
    handed->fds[handed->count++] = fd;
    return true;
}

static int reopen_for_reading(int fd) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool open_files(const ChildFiles *files, Handed *handed, Error *error) {
    while (handed->count < ORDER_INPUTS)
        if (!hand(handed, message_file_new(), error))
            return false;
    for (int i = 0; i < files->input_count; i++)
        if (!hand(handed, reopen_for_reading(files->inputs[i]), error))
            return false;
    return files->output < 0 || hand(handed, fcntl(files->output, F_DUPFD_CLOEXEC, 0), error);
}

static bool exchange(int socket, const ChildJob *job, const Handed *handed, Outcome *outcome) {
    Order order = {job->task, job->files.input_count, job->limits, job->timeout,
                   job->spare_processor};
    order.limits.file_size = MAX(order.limits.file_size, MAX_MESSAGE_BYTES);
    size_t size = handed->count * sizeof(int);
    OrderFiles control = {
        .header = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), handed->fds, size);
    struct msghdr packet = {.msg_iov = &(struct iovec){&order, sizeof order},
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = CMSG_SPACE(size)};
    return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) == sizeof order &&
           TEMP_FAILURE_RETRY(recv(socket, outcome, sizeof *outcome, 0)) == sizeof *outcome;
}

static bool launch(Launchers *launchers, const ChildJob *job, const Handed *handed,
                   Outcome *outcome, Error *error) {
    Launcher *launcher = take_launcher(launchers, error);
    if (!launcher)
        return false;
    if (!exchange(launcher->socket, job, handed, outcome)) {
        launcher_stop(launcher);
        return fail(error, ERROR_BUSY, NULL, "the decoder's launcher ended during a job");
    }
    return_launcher(launchers, launcher);
    return !outcome->fork_errno ||
           fail(error, ERROR_BUSY, NULL, "starting a decoder: %s", g_strerror(outcome->fork_errno));
}

// Logs how a child ended. True if that was for want of memory or space, as when GLib gives up.
static bool log_death(int status, int last_words) {
    char words[1500] = "";
    bool spoke = pread(last_words, words, sizeof words - 1, 0) > 0 && words[0];
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    log_write(LOG_WARNING, "a decoder ended with %s %d%s%s", signal ? "signal" : "status",
              signal ? signal : WEXITSTATUS(status), spoke ? ": " : "", words);
    return signal == SIGKILL || signal == SIGXFSZ || strstr(words, "failed to allocate");
}

static bool check_outcome(Outcome outcome, const ChildJob *job, int last_words, Error *error) {
    if (outcome.timed_out)
        return fail(error, ERROR_TOO_LARGE, NULL,
                    "reading the upload took more than the %d s allowed; a file is damaged, or "
                    "must be saved smaller",
                    job->timeout);
    if (outcome.status == 0)
        return true;
    if (log_death(outcome.status, last_words))
        return fail(error, ERROR_TOO_LARGE, NULL,
                    "reading the upload took too much memory or space; save it smaller");
    return fail(error, ERROR_BAD_IMAGE, NULL,
                "the decoder crashed on this upload, so a file is probably damaged; save it again, "
                "or in another format");
}

static cJSON *read_reply(int fd, Error *error) {
    g_autoptr(cJSON) reply = message_read(fd, error);
    if (!reply && error->code != ERROR_BAD_REQUEST)
        return NULL;
    const cJSON *failure = json_get(reply, "error");
    if (reply && !failure)
        return g_steal_pointer(&reply);
    if (!child_error_from_json(failure, error))
        child_fail_garbled(error);
    return NULL;
}

cJSON *child_run(Launchers *launchers, const ChildJob *job, Error *error) {
    g_auto(Handed) handed = {0};
    Outcome outcome;
    if (!open_files(&job->files, &handed, error) ||
        !message_write(handed.fds[ORDER_REQUEST], job->request, error) ||
        !launch(launchers, job, &handed, &outcome, error) ||
        !check_outcome(outcome, job, handed.fds[ORDER_STDERR], error))
        return NULL;
    return read_reply(handed.fds[ORDER_REPLY], error);
}
