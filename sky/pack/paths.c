#include "sky/pack/paths.h"

#include <string.h>

#include "sky/pack.h"

char **path_split(const char *path) {
    char **parts = g_strsplit_set(path, "/\\", -1), **kept = parts;
    for (char **part = parts; *part; part++) {
        if (strspn(*part, ".") == strlen(*part))
            g_free(*part);
        else
            *kept++ = *part;
    }
    *kept = NULL;
    return parts;
}

bool pack_is_litter(const char *path) {
    g_auto(GStrv) parts = path_split(path);
    for (char **part = parts; *part; part++)
        if (g_str_has_prefix(*part, "._") || (**part == '.' && part[1]) ||
            g_str_equal(*part, ".DS_Store") || g_str_equal(*part, "__MACOSX"))
            return true;
    return false;
}

bool pack_is_material(const char *path) {
    g_auto(GStrv) parts = path_split(path);
    return *parts && g_ascii_strcasecmp(parts[g_strv_length(parts) - 1], "material.json") == 0;
}

bool folder_go_up(char *folder) {
    if (!*folder)
        return false;
    char *slash = strrchr(folder, '/');
    *(slash ? slash : folder) = '\0';
    return true;
}

size_t folder_shared_length(const char *a, const char *b) {
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        if ((!a[i] || a[i] == '/') && (!b[i] || b[i] == '/'))
            shared = i;
        if (!a[i] || a[i] != b[i])
            return shared;
    }
}
