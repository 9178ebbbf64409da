#include "tests/support/client.h"

#include <fcntl.h>
#include <sys/wait.h>

#include "base/files.h"
#include "tests/support/check.h"
#include "tests/support/folders.h"

int desk_setup(void **state) {
    Desk *desk = *state = g_new0(Desk, 1);
    desk->daemon = daemon_start(NULL);
    desk->port = desk->daemon->port;
    desk->folder = folder_make();
    return 0;
}

int desk_teardown(void **state) {
    g_autofree Desk *desk = *state;
    g_auto(Response) stored = http_get(desk->daemon, "/skyboxes?limit=1000");
    daemon_stop(desk->daemon);
    folder_remove(desk->folder);
    g_free(desk->out);
    g_free(desk->err);
    check(!strstr((char *)stored.body.data, "skybox-tmp"), "left: %s", (char *)stored.body.data);
    return 0;
}

char *desk_path(const Desk *desk, const char *name) {
    return g_build_filename(desk->folder, name, NULL);
}

static int create(const Desk *desk, const char *name) {
    g_autofree char *path = desk_path(desk, name), *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
}

static char *read_file(const Desk *desk, const char *name, size_t *size) {
    g_autofree char *path = desk_path(desk, name);
    char *contents;
    check(g_file_get_contents(path, &contents, size, NULL), "there is no %s", name);
    return contents;
}

int skybox_start(Desk *desk, const char *line) {
    g_autofree char *built = built_program("skybox");
    g_autofree char *program = g_canonicalize_filename(built, NULL);
    g_autofree char *command = g_strdup_printf("'%s' %s", program, line);
    g_auto(GStrv) words = NULL;
    check(g_shell_parse_argv(command, NULL, &words, NULL), "%s is badly quoted", line);
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d", desk->port);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "SKYBOXD_URL", url, true);
    environment =
        g_environ_setenv(environment, "SKYBOXD_TOKEN", desk->token ? desk->token : "", true);
    AUTO_CLOSE int out = create(desk, ".out");
    AUTO_CLOSE int err = create(desk, ".err");
    int pid;
    check(g_spawn_async_with_fds(desk->folder, words, environment, G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                 NULL, &pid, -1, out, err, NULL),
          "%s does not start", program);
    return pid;
}

int skybox_wait(Desk *desk, int pid) {
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    g_free(desk->out);
    g_free(desk->err);
    desk->out = read_file(desk, ".out", NULL);
    desk->err = read_file(desk, ".err", NULL);
    return status;
}

void skybox(Desk *desk, int status, const char *line) {
    int ended = skybox_wait(desk, skybox_start(desk, line));
    check(WIFEXITED(ended) && WEXITSTATUS(ended) == status && !strstr(desk->err, "Sanitizer"),
          "skybox %s ended with %#x:\n%s%s", line, ended, desk->out, desk->err);
}

void desk_write(const Desk *desk, const char *name, Bytes bytes) {
    AUTO_CLOSE int fd = create(desk, name);
    Error error;
    check_ok(file_write(fd, bytes.data, bytes.size, &error), error);
}

Picture desk_picture(const Desk *desk, const char *name) {
    size_t size = 0;
    g_autofree char *file = read_file(desk, name, &size);
    return picture_decode((Bytes){(uint8_t *)file, size});
}

void desk_write_face(const Desk *desk, const char *name, SkyFunction *sky, int face) {
    g_auto(Picture) picture = picture_of_face(sky, face, 32);
    Buffer file = picture_to_png(&picture);
    desk_write(desk, name, buffer_bytes(&file));
    buffer_free(&file);
}

void desk_write_sky(const Desk *desk, const char *prefix, SkyFunction *sky) {
    static const char *const axes[] = {"px", "nx", "py", "ny", "pz", "nz"};
    for (int face = 0; face < 6; face++) {
        g_autofree char *name = g_strconcat(prefix, axes[face], ".png", NULL);
        desk_write_face(desk, name, sky, face);
    }
}

void red_sky(const double direction[3], double rgb[3]) {
    (void)direction;
    memcpy(rgb, (double[]){0.8, 0.2, 0.2}, 3 * sizeof *rgb);
}

void blue_sky(const double direction[3], double rgb[3]) {
    (void)direction;
    memcpy(rgb, (double[]){0.2, 0.2, 0.8}, 3 * sizeof *rgb);
}

void check_shows(const Desk *desk, const char *name, SkyFunction *sky) {
    g_auto(Picture) picture = desk_picture(desk, name);
    const uint8_t *pixel = picture_at(&picture, picture.width / 2, picture.height / 2);
    double rgb[3];
    sky((double[]){0, 0, -1}, rgb);
    for (int i = 0; i < 3; i++)
        check(abs(pixel[i] - (int)(255 * rgb[i])) <= 4, "%s shows %d %d %d", name, pixel[0],
              pixel[1], pixel[2]);
}
