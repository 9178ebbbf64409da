// The store in a directory. One daemon has it at a time, so a mutex makes a swap conditional, and
// rename() makes it atomic for readers, who take no lock.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "store/backend.h"
#include "store/disk/directory.h"
#include "store/disk/index.h"
#include "store/layout.h"

#define LOCK_FILE "lock"
#define DRAFT_FILE "draft"

typedef struct {
    Store store;
    int root, records, files; // directories
    int lock_file;
    pthread_mutex_t swap_lock; // also guards the draft file
    IdIndex index;
    // From the folder of each batch that this daemon has lately put, to the clock_now() of that.
    // Unlike the times of files, this holds when someone sets the clock.
    GHashTable *young;
    pthread_mutex_t young_lock;
} DiskStore;

static bool read_record(Store *store, const char *id, G_GNUC_UNUSED Freshness freshness,
                        StoredRecord *record, Error *error) {
    if (!directory_read_file(((DiskStore *)store)->records, id, &record->text, error))
        return false;
    g_strlcpy(record->tag, digest_sha256(buffer_bytes(&record->text)).hex, sizeof record->tag);
    return true;
}

// Gives the file `name` all of the new content, or leaves it as it was.
static bool replace_file(DiskStore *disk, int directory, const char *name, Bytes content,
                         Error *error) {
    bool replaced = directory_write_file(disk->root, DRAFT_FILE, content, error) &&
                    (renameat(disk->root, DRAFT_FILE, directory, name) == 0 ||
                     fail_errno(error, "replacing %s", name));
    if (!replaced)
        unlinkat(disk->root, DRAFT_FILE, 0);
    return replaced;
}

static bool write_record(DiskStore *disk, const char *id, Bytes text, Error *error) {
    if (text.size > 0)
        return replace_file(disk, disk->records, id, text, error);
    return unlinkat(disk->records, id, 0) == 0 || errno == ENOENT ||
           fail_errno(error, "removing the record %s", id);
}

static Swap swap_under_lock(DiskStore *disk, const char *id, const char *expected, Bytes text,
                            Error *error) {
    StoredRecord current = {0};
    bool known = read_record(&disk->store, id, READ_LATEST, &current, error) ||
                 error->code == ERROR_NOT_FOUND;
    buffer_free(&current.text);
    if (!known)
        return SWAP_REFUSED;
    if (!g_str_equal(current.tag, expected))
        return SWAP_CONFLICT;
    if (!write_record(disk, id, text, error))
        return SWAP_REFUSED;
    id_index_update(&disk->index, id, text.size > 0);
    if (directory_sync(disk->records, error))
        return SWAP_DONE;
    error->code = ERROR_STORAGE_UNAVAILABLE; // `storage_full` would promise that nothing changed
    return SWAP_UNKNOWN;
}

static Swap swap_record(Store *store, const char *id, const char *expected, Bytes text,
                        Error *error) {
    DiskStore *disk = (DiskStore *)store;
    pthread_mutex_lock(&disk->swap_lock);
    Swap swap = swap_under_lock(disk, id, expected, text, error);
    pthread_mutex_unlock(&disk->swap_lock);
    return swap;
}

static bool list(Store *store, const char *after, int limit, GPtrArray *ids, Error *error) {
    DiskStore *disk = (DiskStore *)store;
    if (!id_index_load(&disk->index, disk->records, error))
        return false;
    id_index_page(&disk->index, after, limit, ids);
    return true;
}

// A swap that was cut short must be stable before the batch that it replaced goes. The sweep runs
// in the background, so it also spares the first list the wait for the index.
static bool tidy_records(Store *store, Error *error) {
    DiskStore *disk = (DiskStore *)store;
    return directory_sync(disk->records, error) &&
           id_index_load(&disk->index, disk->records, error);
}

static bool put_batch(Store *store, const char *folder, const Span *files, int count,
                      Error *error) {
    DiskStore *disk = (DiskStore *)store;
    double now = clock_now();
    pthread_mutex_lock(&disk->young_lock);
    g_hash_table_insert(disk->young, g_strdup(folder), g_memdup2(&now, sizeof now));
    pthread_mutex_unlock(&disk->young_lock);

    AUTO_CLOSE int directory = directory_make(disk->files, folder, error);
    if (directory < 0)
        return false;
    for (int i = 0; i < count; i++) {
        g_autofree char *path = layout_file_path(folder, i);
        if (!directory_copy_file(disk->root, path, files[i], error))
            return false;
    }
    return directory_sync(directory, error);
}

static bool open_file(Store *store, const char *folder, int index, Span *file, Error *error) {
    g_autofree char *path = layout_file_path(folder, index);
    return directory_open_file(((DiskStore *)store)->root, path, file, error);
}

static bool remove_batch(Store *store, const char *folder, Error *error) {
    return directory_remove(((DiskStore *)store)->files, folder, error);
}

static gboolean was_put_before(G_GNUC_UNUSED void *folder, void *put_at, void *time) {
    return *(double *)put_at <= *(double *)time;
}

static bool find_old_batches(Store *store, int max_age, GHashTable *folders, Error *error) {
    DiskStore *disk = (DiskStore *)store;
    g_auto(GStrv) names = directory_names(disk->files, error);
    if (!names)
        return false;
    pthread_mutex_lock(&disk->young_lock);
    g_hash_table_foreach_remove(disk->young, was_put_before, &(double){clock_now() - max_age});
    for (char **name = names; *name; name++)
        if (!g_hash_table_contains(disk->young, *name))
            g_hash_table_add(folders, g_strdup(*name));
    pthread_mutex_unlock(&disk->young_lock);
    return true;
}

static void close_store(Store *store) {
    DiskStore *disk = (DiskStore *)store;
    file_close(&disk->records);
    file_close(&disk->files);
    file_close(&disk->root);
    file_close(&disk->lock_file);
    id_index_free(&disk->index);
    g_hash_table_unref(disk->young);
    g_free(disk);
}

// The kernel drops the lock however the daemon ends.
static bool take_lock(DiskStore *disk, const char *path, Error *error) {
    disk->lock_file = openat(disk->root, LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (disk->lock_file >= 0 && flock(disk->lock_file, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        return fail_errno(error, "locking the store at %s", path);
    return fail(error, ERROR_INTERNAL, NULL,
                "another skyboxd is using the store at %s: stop it, or give this one a directory "
                "of its own (replicas share a store through S3)",
                path);
}

static bool root_has(const DiskStore *disk, const char *name) {
    return faccessat(disk->root, name, F_OK, 0) == 0;
}

static bool check_case_matters(const DiskStore *disk, const char *path, Error *error) {
    g_autofree char *capitals = g_ascii_strup(LOCK_FILE, -1);
    return !root_has(disk, capitals) ||
           fail(error, ERROR_INTERNAL, NULL,
                "the file system of %s ignores case, so the skies \"Sky\" and \"sky\" would "
                "overwrite each other: use another, such as a named volume in Docker",
                path);
}

static bool start_new_store(DiskStore *disk, const char *path, Error *error) {
    if (root_has(disk, LAYOUT_RECORDS) || root_has(disk, LAYOUT_FILES)) {
        layout_set_no_format_error(path, error);
        return false;
    }
    return replace_file(disk, disk->root, LAYOUT_FORMAT, layout_format(), error) &&
           directory_sync(disk->root, error);
}

static bool settle_format(DiskStore *disk, const char *path, Error *error) {
    Buffer text = {0};
    bool usable = directory_read_file(disk->root, LAYOUT_FORMAT, &text, error)
                      ? layout_check_format(buffer_bytes(&text), path, error)
                      : error->code == ERROR_NOT_FOUND && start_new_store(disk, path, error);
    buffer_free(&text);
    return usable;
}

static bool attach(DiskStore *disk, const char *path, Error *error) {
    disk->root = directory_make(AT_FDCWD, path, error);
    if (disk->root < 0 || !take_lock(disk, path, error) || !check_case_matters(disk, path, error) ||
        !settle_format(disk, path, error))
        return false;
    unlinkat(disk->root, DRAFT_FILE, 0); // left by a crash
    disk->records = directory_make(disk->root, LAYOUT_RECORDS, error);
    if (disk->records < 0)
        return false;
    disk->files = directory_make(disk->root, LAYOUT_FILES, error);
    return disk->files >= 0;
}

Store *disk_store_open(const char *directory, Error *error) {
    static const Backend backend = {
        .close = close_store,
        .read_record = read_record,
        .swap_record = swap_record,
        .list = list,
        .tidy_records = tidy_records,
        .put_batch = put_batch,
        .open_file = open_file,
        .remove_batch = remove_batch,
        .find_old_batches = find_old_batches,
    };
    DiskStore *disk = g_new(DiskStore, 1);
    *disk = (DiskStore){
        .store.backend = &backend,
        .root = -1,
        .records = -1,
        .files = -1,
        .lock_file = -1,
        .swap_lock = PTHREAD_MUTEX_INITIALIZER,
        .index.lock = PTHREAD_MUTEX_INITIALIZER,
        .young = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .young_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (attach(disk, directory, error))
        return &disk->store;
    close_store(&disk->store);
    return NULL;
}
