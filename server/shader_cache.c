#include "server/shader_cache.h"

#include <fcntl.h>
#include <glib.h>

#include "base/files.h"

// Mesa's index is a count and 65,536 SHA-1 hashes.
enum { INDEX_BYTES = 8 + 65536 * 20 };

// Debian 12's Mesa maps its index as a sparse file, so a new shader on a full disk would be a
// SIGBUS.
static bool allocate_index(const char *home) {
    g_autofree char *folder = g_build_filename(home, "mesa_shader_cache", NULL);
    g_autofree char *path = g_build_filename(folder, "index", NULL);
    g_mkdir_with_parents(folder, 0700);
    AUTO_CLOSE int index = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return index >= 0 && posix_fallocate(index, 0, INDEX_BYTES) == 0;
}

void shader_cache_prepare(const char *data) {
    g_autofree char *home = g_canonicalize_filename(data, NULL);
    g_setenv("XDG_CACHE_HOME", home, false);
    const char *chosen = g_getenv("MESA_SHADER_CACHE_DIR");
    if (!allocate_index(chosen ? chosen : g_getenv("XDG_CACHE_HOME")))
        g_setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
}
