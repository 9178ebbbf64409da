#include "tests/support/folders.h"

#include <stdio.h>

#include "tests/support/check.h"

char *folder_make(void) {
    char *folder = g_dir_make_tmp("skyboxd-test-XXXXXX", NULL);
    check(folder, "cannot make a temporary folder");
    return folder;
}

static void collect_paths(const char *folder, GPtrArray *paths) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        char *path = g_build_filename(folder, name, NULL);
        g_ptr_array_add(paths, path);
        if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            collect_paths(path, paths);
    }
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *sorted_paths(const char *folder) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    collect_paths(folder, paths);
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

void folder_remove(char *folder) {
    g_autoptr(GPtrArray) paths = sorted_paths(folder);
    for (unsigned i = paths->len; i > 0; i--)
        assert_return_code(remove(paths->pdata[i - 1]), 0);
    assert_return_code(remove(folder), 0);
    g_free(folder);
}

void folder_write(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    check(g_mkdir_with_parents(parent, 0700) == 0 &&
              g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL),
          "cannot write %s", path);
}

char *folder_contents(const char *folder) {
    g_autoptr(GPtrArray) paths = sorted_paths(folder);
    GString *joined = g_string_new("");
    for (unsigned i = 0; i < paths->len; i++)
        g_string_append_printf(joined, "%s%s", i ? " " : "",
                               (char *)paths->pdata[i] + strlen(folder) + 1);
    return g_string_free(joined, false);
}
