#include "tests/support/faulty.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/support/check.h"
#include "tests/support/folders.h"

int faulty_setup(void **state) {
    g_autofree char *path = NULL;
    AUTO_CLOSE int fd = g_file_open_tmp("skyboxd-test-XXXXXX", &path, NULL);
    check(fd >= 0 && ftruncate(fd, sizeof(Faulty)) == 0, "no temporary file could be made");
    Faulty *faulty = mmap(NULL, sizeof *faulty, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    check(faulty != MAP_FAILED, "%s cannot be mapped", path);
    g_setenv(FAULTS_VARIABLE, path, true);
    faulty->daemon = daemon_start_program(
        "tests/faulty/skyboxd", (const char *[]){"--workers", "1", "--software", "true", NULL});
    g_autofree char *data = data_path(faulty->daemon, "");
    check(realpath(data, faulty->data), "there is no %s", data);
    *state = faulty;
    return 0;
}

int faulty_teardown(void **state) {
    Faulty *faulty = *state;
    unlink(g_getenv(FAULTS_VARIABLE));
    daemon_stop(faulty->daemon);
    return munmap(faulty, sizeof *faulty);
}

char *data_path(const Daemon *daemon, const char *name) {
    return g_build_filename(daemon->directory, "data", name, NULL);
}

static int count_under(const Daemon *daemon, const char *name) {
    g_autofree char *folder = data_path(daemon, name), *contents = folder_contents(folder);
    g_auto(GStrv) paths = g_strsplit(contents, " ", -1);
    return (int)g_strv_length(paths);
}

bool holds_only(const Daemon *daemon, int skies) {
    // files, format, lock and records; and for a sky its record, its batch and its faces.
    return count_under(daemon, "store") == 4 + skies * 8 && count_under(daemon, "scratch") == 0;
}
