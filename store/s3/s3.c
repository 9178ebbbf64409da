// The store in a bucket: its batches of files, and opening and closing it.
#include "store/s3/s3.h"

#include <unistd.h>

#include "store/layout.h"
#include "store/s3/listing.h"

static bool put_batch(Store *store, const char *folder, const Span *files, int count,
                      Error *error) {
    for (int i = 0; i < count; i++) {
        g_autofree char *key = layout_file_path(folder, i);
        S3Request put = {.method = "PUT", .key = key, .body_file = &files[i]};
        if (!s3_send(&((S3Store *)store)->client, &put, error))
            return false;
    }
    return true;
}

static bool open_file(Store *store, const char *folder, int index, Span *file, Error *error) {
    S3Store *s3 = (S3Store *)store;
    g_autofree char *key = layout_file_path(folder, index);
    file->fd = file_open_scratch(s3->scratch, error);
    S3Request get = {.method = "GET", .key = key, .download_fd = &file->fd};
    if (file->fd < 0 || !s3_send(&s3->client, &get, error))
        return false;
    file->size = lseek(file->fd, 0, SEEK_CUR);
    return lseek(file->fd, 0, SEEK_SET) == 0 || fail_errno(error, "rewinding a scratch file");
}

static bool collect_name(void *names, const S3Object *object) {
    g_ptr_array_add(names, g_strdup(object->name));
    return true;
}

static bool remove_batch(Store *store, const char *folder, Error *error) {
    S3Client *client = &((S3Store *)store)->client;
    g_autofree char *path = g_strconcat(LAYOUT_FILES "/", folder, "/", NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!s3_list(client, &(S3Listing){.folder = path, .visit = collect_name, .context = names},
                 error))
        return false;
    for (unsigned i = 0; i < names->len; i++) {
        g_autofree char *key = g_strconcat(path, names->pdata[i], NULL);
        if (!s3_send(client, &(S3Request){.method = "DELETE", .key = key}, error) &&
            error->code != ERROR_NOT_FOUND)
            return false;
    }
    return true;
}

typedef struct {
    int max_age;
    GHashTable *old, *young;
} Census;

// A batch is as young as its youngest file.
static bool count_file(void *context, const S3Object *object) {
    Census *census = context;
    char *folder = g_strndup(object->name, strcspn(object->name, "/"));
    if (object->age < census->max_age || g_hash_table_contains(census->young, folder)) {
        g_hash_table_remove(census->old, folder);
        g_hash_table_add(census->young, folder);
    } else {
        g_hash_table_add(census->old, folder);
    }
    return true;
}

static bool find_old_batches(Store *store, int max_age, GHashTable *folders, Error *error) {
    g_autoptr(GHashTable) young = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    S3Listing listing = {
        .folder = LAYOUT_FILES "/",
        .visit = count_file,
        .context = &(Census){max_age, folders, young},
    };
    return s3_list(&((S3Store *)store)->client, &listing, error);
}

static void close_store(Store *store) {
    S3Store *s3 = (S3Store *)store;
    s3_client_close(&s3->client);
    recent_free(s3->recent);
    g_free(s3->scratch);
    g_free(s3);
}

Store *s3_store_open(const char *location, const char *scratch, Error *error) {
    static const Backend backend = {
        .close = close_store,
        .read_record = s3_read_record,
        .swap_record = s3_swap_record,
        .list = s3_list_records,
        .tidy_records = s3_tidy_records,
        .put_batch = put_batch,
        .open_file = open_file,
        .remove_batch = remove_batch,
        .find_old_batches = find_old_batches,
    };
    S3Store *s3 = g_new(S3Store, 1);
    *s3 =
        (S3Store){.store.backend = &backend, .recent = recent_new(), .scratch = g_strdup(scratch)};
    if (s3_client_open(&s3->client, location, error) && s3_admit(s3, location, error))
        return &s3->store;
    close_store(&s3->store);
    return NULL;
}
