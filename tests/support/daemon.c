// The daemon's process.
#include "tests/support/daemon.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"
#include "tests/support/folders.h"

enum { POLLS = 12000, MICROSECONDS_A_POLL = 10000 };

char *built_program(const char *name) {
    const char *build = g_getenv("SKYBOXD_BUILD");
    return g_build_filename(build ? build : "build", name, NULL);
}

char *daemon_log(const Daemon *daemon) {
    g_autofree char *path = g_build_filename(daemon->directory, "log", NULL);
    char *text;
    check(g_file_get_contents(path, &text, NULL, NULL), "%s cannot be read", path);
    return text;
}

int daemon_times_logged(const Daemon *daemon, const char *words) {
    g_autofree char *log = daemon_log(daemon);
    g_auto(GStrv) pieces = g_strsplit(log, words, -1);
    return (int)g_strv_length(pieces) - 1;
}

void end_with_parent(void *unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void wait_until_listening(Daemon *daemon) {
    static const char marker[] = "listening on http://127.0.0.1:";
    for (int poll = 0; poll < POLLS; poll++, g_usleep(MICROSECONDS_A_POLL)) {
        g_autofree char *log = daemon_log(daemon);
        const char *line = strstr(log, marker);
        if (line && strchr(line, '\n')) {
            daemon->port = (int)g_ascii_strtoll(line + strlen(marker), NULL, 10);
            return;
        }
        check(waitpid(daemon->pid, NULL, WNOHANG) == 0, "the daemon did not start:\n%s", log);
    }
    check_failed("the daemon never listened");
}

void daemon_restart(Daemon *daemon) {
    g_autofree char *log_path = g_build_filename(daemon->directory, "log", NULL);
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    // Daemons share their compiled shaders, so that each starts quickly.
    g_autofree char *build = built_program(""), *shaders = g_canonicalize_filename(build, NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "XDG_CACHE_HOME", shaders, true);
    g_autoptr(GError) problem = NULL;
    check(g_spawn_async_with_fds(NULL, daemon->arguments, environment,
                                 G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, end_with_parent,
                                 NULL, &daemon->pid, -1, log, log, &problem),
          "%s", problem->message);
    close(log);
    wait_until_listening(daemon);
}

Daemon *daemon_start_program(const char *name, const char *const *arguments) {
    Daemon *daemon = g_new0(Daemon, 1);
    daemon->directory = folder_make();
    g_autofree char *program = built_program(name);
    g_autofree char *data = g_build_filename(daemon->directory, "data", NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, program, "--listen", "127.0.0.1:0", "--data", data, NULL);
    g_strv_builder_addv(command, (const char **)arguments);
    daemon->arguments = g_strv_builder_end(command);
    daemon_restart(daemon);
    return daemon;
}

Daemon *daemon_start(const char *argument, ...) {
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    va_list more;
    va_start(more, argument);
    for (; argument; argument = va_arg(more, const char *))
        g_strv_builder_add(list, argument);
    va_end(more);
    g_auto(GStrv) arguments = g_strv_builder_end(list);
    return daemon_start_program("skyboxd", (const char *const *)arguments);
}

int daemon_signal(Daemon *daemon, int signal) {
    int status = 0;
    check(daemon->pid > 0, "the daemon is not running");
    kill(daemon->pid, signal);
    check(waitpid(daemon->pid, &status, 0) == daemon->pid, "the daemon is not our child");
    daemon->pid = 0;
    return status;
}

void daemon_stop(Daemon *daemon) {
    int status = daemon->pid ? daemon_signal(daemon, SIGTERM) : 0;
    g_autofree char *log = daemon_log(daemon);
    g_strfreev(daemon->arguments);
    folder_remove(daemon->directory);
    g_free(daemon);
    if (status != 0)
        g_printerr("%s", log + MAX(strlen(log), 20000) - 20000);
    check(status == 0, "the daemon ended with the status %#x", status);
}

int daemon_setup(void **state) {
    *state = daemon_start(NULL);
    return 0;
}

int daemon_teardown(void **state) {
    daemon_stop(*state);
    return 0;
}

double daemon_metric(const Daemon *daemon, const char *name) {
    g_auto(Response) response = http_get(daemon, "/metrics");
    g_autofree char *start = g_strdup_printf("\n%s ", name);
    const char *line = strstr((const char *)response.body.data, start);
    check(line, "/metrics lacks %s", name);
    return g_ascii_strtod(line + strlen(start), NULL);
}
