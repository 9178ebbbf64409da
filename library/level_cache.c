// A level's file is its texels and their CRC-32. Files are never synced, so the checksum is what
// tells one that a power cut tore. A file's modification time is when it was last used.
#include "library/level_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <glib.h>
#include <isa-l/crc.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/log.h"
#include "sky/levels.h"

enum { BLOCK_BYTES = 4096, PIECE_BYTES = 2 * 1024 * 1024 };

// Left free on the disk, so that the cache never takes the room that an upload needs.
#define DISK_HEADROOM (256 * MIB)

struct LevelCache {
    char *directory;
    size_t budget, largest_level;
    atomic_size_t used; // as last measured, plus what has been written since
    pthread_mutex_t trimming;
};

typedef struct {
    char *name;
    size_t bytes;
    int64_t last_used;
} Entry;

LevelCache *level_cache_new(const char *directory, size_t budget, size_t largest_level) {
    LevelCache *cache = g_new(LevelCache, 1);
    *cache = (LevelCache){g_strdup(directory), budget, MIN(largest_level, budget), 0,
                          PTHREAD_MUTEX_INITIALIZER};
    return cache;
}

void level_cache_free(LevelCache *cache) {
    if (cache)
        g_free(cache->directory);
    g_free(cache);
}

static char *level_path(const LevelCache *cache, const char *key, int size) {
    return g_strdup_printf("%s/%s.%d", cache->directory, key, size);
}

static bool write_piece(Span piece, int fd, uint32_t *checksum, Error *error) {
    Bytes bytes;
    if (!span_map(piece, &bytes, error))
        return false;
    *checksum = crc32_gzip_refl(*checksum, bytes.data, bytes.size);
    bool written = file_write(fd, bytes.data, bytes.size, error);
    span_unmap(&bytes);
    return written;
}

// The file gets its name only once it is whole, so a crash leaves nothing behind.
static bool write_level(LevelCache *cache, const char *path, Span level,
                        const atomic_bool *unwanted, Error *error) {
    AUTO_CLOSE int fd = open(cache->directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_errno(error, "making a file in %s", cache->directory);
    uint32_t checksum = 0;
    for (size_t done = 0; done < level.size && !*unwanted; done += PIECE_BYTES) {
        Span piece = {level.fd, level.offset + (off_t)done, MIN(PIECE_BYTES, level.size - done)};
        if (!write_piece(piece, fd, &checksum, error))
            return false;
    }
    if (*unwanted)
        return true;
    cache->used += level.size + BLOCK_BYTES;
    g_autofree char *self = g_strdup_printf("/proc/self/fd/%d", fd);
    return file_write(fd, &checksum, sizeof checksum, error) &&
           (linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 || errno == EEXIST ||
            fail_errno(error, "naming %s", path));
}

static bool has_room(const LevelCache *cache, size_t bytes) {
    struct statvfs disk;
    return bytes <= cache->largest_level && statvfs(cache->directory, &disk) == 0 &&
           disk.f_bavail * disk.f_frsize >= bytes + DISK_HEADROOM;
}

void level_cache_put(LevelCache *cache, const char *key, int face_size, int chain,
                     const atomic_bool *unwanted) {
    g_mkdir_with_parents(cache->directory, 0700);
    // The largest go first, which makes them the first to be trimmed.
    for (int level = 0; level < level_count(face_size); level++) {
        int size = level_size(face_size, level);
        Span span = {chain, (off_t)level_offset(face_size, level), cube_bytes(size)};
        g_autofree char *path = level_path(cache, key, size);
        Error error;
        if (!*unwanted && has_room(cache, span.size) && access(path, F_OK) != 0 &&
            !write_level(cache, path, span, unwanted, &error))
            log_write(LOG_WARNING, "a level was not cached: %s", error.detail);
    }
    if (cache->used > cache->budget)
        level_cache_trim(cache);
}

static bool read_part(LevelCursor *cursor, size_t level_bytes, Span part, void *into) {
    Error error;
    if (!span_read(part, into, &error))
        return false;
    cursor->checksum = crc32_gzip_refl(cursor->checksum, into, part.size);
    uint32_t expected;
    return part.offset + part.size < level_bytes ||
           (span_read((Span){part.fd, (off_t)level_bytes, sizeof expected}, &expected, &error) &&
            expected == cursor->checksum);
}

bool level_cache_read(LevelCache *cache, LevelCursor *cursor, const char *key, int level_size,
                      size_t offset, size_t size, void *into) {
    g_autofree char *path = level_path(cache, key, level_size);
    if (offset == 0) {
        file_close(&cursor->fd);
        *cursor = (LevelCursor){.fd = open(path, O_RDONLY | O_CLOEXEC)};
        if (cursor->fd < 0)
            return false;
        futimens(cursor->fd, NULL);
    }
    if (read_part(cursor, cube_bytes(level_size), (Span){cursor->fd, (off_t)offset, size}, into))
        return true;
    log_write(LOG_WARNING, "%s is damaged, and will be made again", path);
    unlink(path);
    return false;
}

void level_cache_remove(LevelCache *cache, const char *key, int face_size) {
    for (int level = 0; level < level_count(face_size); level++) {
        g_autofree char *path = level_path(cache, key, level_size(face_size, level));
        unlink(path);
    }
}

static void clear_entry(void *entry) {
    g_free(((Entry *)entry)->name);
}

static int by_last_use(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    if (a->last_used != b->last_used)
        return a->last_used < b->last_used ? -1 : 1;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static size_t list_entries(DIR *directory, GArray *entries) {
    size_t total = 0;
    for (const struct dirent *found; (found = readdir(directory));) {
        struct stat status;
        if (fstatat(dirfd(directory), found->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode))
            continue;
        Entry entry = {g_strdup(found->d_name), (size_t)status.st_blocks * 512,
                       status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec};
        g_array_append_val(entries, entry);
        total += entry.bytes;
    }
    return total;
}

// Going a tenth under the budget spreads the cost of listing over many writes.
static size_t remove_oldest(DIR *directory, size_t budget) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    size_t total = list_entries(directory, entries);
    if (total <= budget)
        return total;
    g_array_sort(entries, by_last_use);
    for (unsigned i = 0; i < entries->len && total > budget / 10 * 9; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        unlinkat(dirfd(directory), entry->name, 0);
        total -= entry->bytes;
    }
    return total;
}

void level_cache_trim(LevelCache *cache) {
    pthread_mutex_lock(&cache->trimming);
    cache->used = 0; // what is written meanwhile may count twice, which only trims sooner
    DIR *directory = opendir(cache->directory);
    if (directory) {
        cache->used += remove_oldest(directory, cache->budget);
        closedir(directory);
    }
    pthread_mutex_unlock(&cache->trimming);
}
