#include "client/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

static const struct {
    const char *extension, *format, *media_type;
} formats[] = {
    {"png", "png", "image/png"},          {"jpg", "jpeg", "image/jpeg"},
    {"jpeg", "jpeg", "image/jpeg"},       {"webp", "webp", "image/webp"},
    {"hdr", "hdr", "image/vnd.radiance"},
};

const char *format_of_path(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(dot + 1, formats[i].extension) == 0)
            return formats[i].format;
    return NULL;
}

const char *extension_of_reply(const Reply *reply, Error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_equal(reply->media_type, formats[i].media_type))
            return formats[i].extension;
    error_set(error, ERROR_INTERNAL, NULL, "the server sent \"%s\" in place of a picture",
              reply->media_type);
    return NULL;
}

static bool write_to(int fd, const char *path, Bytes bytes, Error *error) {
    return (fd >= 0 && file_write(fd, bytes.data, bytes.size, error)) ||
           fail_errno(error, "writing %s", path);
}

static bool replace_file(const char *path, Bytes bytes, Error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, ".skybox-XXXXXX", NULL);
    AUTO_CLOSE int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    bool written = write_to(fd, path, bytes, error) &&
                   (rename(draft, path) == 0 || fail_errno(error, "writing %s", path));
    if (!written && fd >= 0)
        unlink(draft);
    return written;
}

bool output_write(const char *path, Bytes bytes, Error *error) {
    if (g_str_equal(path, "-"))
        return write_to(STDOUT_FILENO, "the output", bytes, error);
    struct stat status;
    // A pipe, a device or /dev/stdout must be written to, not replaced.
    if (g_str_has_prefix(path, "/dev/std") ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);
        return write_to(fd, path, bytes, error);
    }
    return replace_file(path, bytes, error);
}
