#include "store/disk/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// As fail_errno(), but what is missing is `not_found`.
static void set_open_error(Error *error, const char *name) {
    bool missing = errno == ENOENT;
    error_set_errno(error, "opening %s", name);
    if (missing)
        error->code = ERROR_NOT_FOUND;
}

int directory_open(int parent, const char *name, Error *error) {
    int directory = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        set_open_error(error, name);
    return directory;
}

static bool make_missing(int parent, const char *name, Error *error) {
    g_autofree char *above = g_path_get_dirname(name);
    if (g_str_equal(above, name))
        return false;
    AUTO_CLOSE int holder = directory_make(parent, above, error);
    if (holder < 0)
        return false;
    if (mkdirat(parent, name, 0700) != 0 && errno != EEXIST)
        return fail_errno(error, "making the directory %s", name);
    return directory_sync(holder, error);
}

int directory_make(int parent, const char *name, Error *error) {
    int directory = directory_open(parent, name, error);
    if (directory < 0 && error->code == ERROR_NOT_FOUND && make_missing(parent, name, error))
        return directory_open(parent, name, error);
    return directory;
}

bool directory_sync(int directory, Error *error) {
    return fsync(directory) == 0 || fail_errno(error, "syncing a directory");
}

char **directory_names(int directory, Error *error) {
    struct dirent **entries;
    int count = scandirat(directory, ".", &entries, NULL, NULL);
    if (count < 0) {
        error_set_errno(error, "listing a directory");
        return NULL;
    }
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int i = 0; i < count; i++) {
        if (!g_str_equal(entries[i]->d_name, ".") && !g_str_equal(entries[i]->d_name, ".."))
            g_strv_builder_add(names, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return g_strv_builder_end(names);
}

bool directory_remove(int parent, const char *name, Error *error) {
    AUTO_CLOSE int directory = directory_open(parent, name, error);
    if (directory < 0)
        return error->code == ERROR_NOT_FOUND;
    g_auto(GStrv) files = directory_names(directory, error);
    if (!files)
        return false;
    for (char **file = files; *file; file++)
        if (unlinkat(directory, *file, 0) != 0 && errno != ENOENT)
            return fail_errno(error, "removing %s/%s", name, *file);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT ||
           fail_errno(error, "removing %s", name);
}

bool directory_open_file(int directory, const char *name, Span *file, Error *error) {
    AUTO_CLOSE int fd = openat(directory, name, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        set_open_error(error, name);
        return false;
    }
    *file = (Span){.fd = g_steal_fd(&fd), .size = status.st_size};
    return true;
}

bool directory_read_file(int directory, const char *name, Buffer *text, Error *error) {
    Span file;
    if (!directory_open_file(directory, name, &file, error))
        return false;
    bool read = file.size == 0 || (buffer_reserve(text, file.size, error) &&
                                   span_read(file, text->data + text->size, error));
    file_close(&file.fd);
    if (read)
        text->size += file.size;
    return read;
}

static int create_file(int directory, const char *name, Error *error) {
    int fd = openat(directory, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        error_set_errno(error, "creating %s", name);
    return fd;
}

static bool sync_file(int fd, const char *name, Error *error) {
    return fsync(fd) == 0 || fail_errno(error, "syncing %s", name);
}

bool directory_write_file(int directory, const char *name, Bytes content, Error *error) {
    AUTO_CLOSE int fd = create_file(directory, name, error);
    return fd >= 0 && file_write(fd, content.data, content.size, error) &&
           sync_file(fd, name, error);
}

bool directory_copy_file(int directory, const char *name, Span content, Error *error) {
    AUTO_CLOSE int fd = create_file(directory, name, error);
    return fd >= 0 && span_copy(content, fd, error) && sync_file(fd, name, error);
}
