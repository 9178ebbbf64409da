// A launcher's life, and the start and end of each child that it forks.
#include "decoder/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parallel.h"
#include "image/memory_files.h"

enum { CHILD_NICENESS = 10 };

typedef struct {
    Order order;
    int files[MAX_ORDER_FILES];
    int file_count;
} Received;

static bool receive_order(Received *received) {
    OrderFiles control = {0};
    struct msghdr packet = {.msg_iov = &(struct iovec){&received->order, sizeof received->order},
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    if (recvmsg(LAUNCHER_SOCKET, &packet, 0) != sizeof received->order ||
        packet.msg_flags & MSG_CTRUNC)
        return false;
    size_t size = control.header.cmsg_len - CMSG_LEN(0);
    memcpy(received->files, CMSG_DATA(&control.header), size);
    received->file_count = (int)(size / sizeof(int));
    return true;
}

static bool run_confined(const ChildTask *task, const Received *received, cJSON *reply,
                         Error *error) {
    ChildFiles files = {.input_count = received->order.input_count, .output = -1};
    memcpy(files.inputs, &received->files[ORDER_INPUTS], files.input_count * sizeof(int));
    if (received->file_count > ORDER_INPUTS + files.input_count)
        files.output = received->files[received->file_count - 1];
    files.may_reopen = task->reopens && !task->load && landlock_is_available();
    if (files.may_reopen)
        memory_files_reserve();
    if ((task->load && !task->load(error)) ||
        !confine(received->order.limits, files.may_reopen, error))
        return false;
    g_autoptr(cJSON) request = message_read(received->files[ORDER_REQUEST], error);
    return request && task->run(request, &files, reply, error);
}

// Pictures come before uploads, and if the system runs out of memory it should end this process.
static void give_way(void) {
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), CHILD_NICENESS));
    AUTO_CLOSE int score = open("/proc/self/oom_score_adj", O_WRONLY);
    file_write(score, "1000", 4, &(Error){0});
}

static _Noreturn void be_child(const ChildTask *tasks, const Received *received, pid_t launcher) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != launcher)
        _exit(EXIT_FAILURE);
    close(LAUNCHER_SOCKET);
    dup2(received->files[ORDER_STDERR], STDERR_FILENO);
    give_way();
    if (received->order.spare_processor)
        parallel_spare_processor();

    Error error;
    cJSON *reply = cJSON_CreateObject();
    int reply_file = received->files[ORDER_REPLY];
    if (run_confined(&tasks[received->order.task], received, reply, &error) &&
        message_write(reply_file, reply, &error))
        _exit(EXIT_SUCCESS);
    cJSON *failure = cJSON_CreateObject();
    cJSON_AddItemToObject(failure, "error", child_error_to_json(&error));
    _exit(message_write(reply_file, failure, &error) ? EXIT_SUCCESS : EXIT_FAILURE);
}

// Waits until the child ends, its time is up or the daemon has gone.
static Outcome watch_child(pid_t child, int child_signals, int timeout) {
    struct pollfd events[] = {{child_signals, POLLIN, 0}, {LAUNCHER_SOCKET, POLLIN, 0}};
    Outcome outcome = {0};
    outcome.timed_out = ppoll(events, 2, &(struct timespec){.tv_sec = timeout}, NULL) == 0;
    kill(child, SIGKILL);
    waitpid(child, &outcome.status, 0);
    struct signalfd_siginfo signal;
    while (read(child_signals, &signal, sizeof signal) > 0)
        continue;
    return outcome;
}

static Outcome carry_out(const ChildTask *tasks, const Received *received) {
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGCHLD);
    sigprocmask(SIG_BLOCK, &mask, NULL);
    AUTO_CLOSE int child_signals = signalfd(-1, &mask, SFD_NONBLOCK);
    pid_t launcher = getpid(), child = child_signals < 0 ? -1 : fork();
    if (child < 0)
        return (Outcome){.fork_errno = errno};
    if (child == 0) {
        file_close(&child_signals);
        be_child(tasks, received, launcher);
    }
    return watch_child(child, child_signals, received->order.timeout);
}

void launcher_run_if_asked(int argc, char **argv, const ChildTask *tasks) {
    if (argc != 2 || strcmp(argv[1], LAUNCHER_ARGUMENT) != 0)
        return;
    prctl(PR_SET_NAME, "skyboxd-decoder");
    setlocale(LC_CTYPE, "C.UTF-8"); // or libarchive gives no name that is not ASCII
    g_setenv("TZ", "UTC0", true);   // or it tries to open /etc/localtime for each entry's date
    // Short of memory, cJSON would leave things out of a reply. It is better to end.
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free});
    for (Received received; receive_order(&received);) {
        Outcome outcome = carry_out(tasks, &received);
        for (int i = 0; i < received.file_count; i++)
            close(received.files[i]);
        send(LAUNCHER_SOCKET, &outcome, sizeof outcome, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}
