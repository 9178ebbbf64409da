#include "client/sources.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "client/interrupt.h"
#include "client/roles.h"
#include "sky/pack.h"

typedef struct {
    char *root, *avoid; // without links; `avoid` may be NULL
    GHashTable *entered;
    GPtrArray *files, *problems;
} Walk;

static void source_free(void *pointer) {
    SourceFile *file = pointer;
    g_free(file->path);
    g_free(file->name);
    g_free(file);
}

GPtrArray *sources_new(void) {
    return g_ptr_array_new_with_free_func(source_free);
}

void sources_add(GPtrArray *files, const char *path, const char *name) {
    SourceFile file = {g_strdup(path), g_strdup(name)};
    g_ptr_array_add(files, g_memdup2(&file, sizeof file));
}

static bool is_within(const char *path, const char *folder) {
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

// A link up or across the tree leads only to what is reached by its own name, or to strangers.
static bool may_enter(Walk *walk, const char *path) {
    g_autofree char *real = realpath(path, NULL);
    if (!real || (walk->avoid && is_within(real, walk->avoid)))
        return false;
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
        (is_within(real, walk->root) || is_within(walk->root, real)))
        return false;
    return g_hash_table_add(walk->entered, g_steal_pointer(&real));
}

static void walk_folder(Walk *walk, const char *folder, const char *prefix) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        g_ptr_array_add(walk->problems, g_strdup_printf("%s: %s", folder, g_strerror(errno)));
        return;
    }
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        g_autofree char *name = g_strconcat(prefix, entry->d_name, NULL);
        g_autofree char *inside = g_strconcat(name, "/", NULL);
        struct stat status;
        // A broken link is kept, to be reported if it should have been a picture.
        if (stat(path, &status) != 0 || S_ISREG(status.st_mode)) {
            if (!pack_is_litter(name))
                sources_add(walk->files, path, name);
        } else if (S_ISDIR(status.st_mode) && *entry->d_name != '.' && !pack_is_litter(name) &&
                   !is_interrupted() && may_enter(walk, path)) {
            walk_folder(walk, path, inside);
        }
    }
    free(entries);
}

void sources_walk(const char *folder, const char *avoid, GPtrArray *files, GPtrArray *problems) {
    g_autofree char *root = realpath(folder, NULL);
    g_autofree char *avoided = avoid ? realpath(avoid, NULL) : NULL;
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Walk walk = {root ? root : (char *)folder, avoided, entered, files, problems};
    if (avoided && is_within(walk.root, avoided))
        walk.avoid = NULL;
    walk_folder(&walk, folder, "");
}

static bool gather_from_folder(const char *folder, const char *name, GPtrArray *files,
                               Error *error) {
    g_autoptr(GPtrArray) found = sources_new();
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    sources_walk(folder, NULL, found, problems);
    if (problems->len > 0)
        return fail(error, ERROR_BAD_REQUEST, NULL, "%s", (char *)problems->pdata[0]);
    g_autoptr(GArray) entries = roles_read(found);
    if (entries->len == 0)
        return fail(error, ERROR_NOT_FOUND, NULL, "%s holds no pictures or zips", folder);
    for (guint i = 0; i < entries->len; i++) {
        const SourceFile *file = g_array_index(entries, Entry, i).file;
        g_autofree char *full_name = g_build_path("/", name, file->name, NULL);
        sources_add(files, file->path, full_name);
    }
    return true;
}

// A folder's name matters only beside other paths, and must not make its files look hidden.
static char *name_to_send(const GPtrArray *paths, const char *path) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *base = g_path_get_basename(whole);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&base);
    return g_strdup(paths->len > 1 ? base + strspn(base, ".") : "");
}

GPtrArray *sources_gather(const GPtrArray *paths, Error *error) {
    g_autoptr(GPtrArray) files = sources_new();
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *name = name_to_send(paths, path);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            sources_add(files, path, name);
        else if (!gather_from_folder(path, name, files, error))
            return NULL;
    }
    return g_steal_pointer(&files);
}
