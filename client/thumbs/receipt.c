#include "client/thumbs/receipt.h"

#include <string.h>
#include <sys/stat.h>

#include "client/output.h"

// No copy or edit can leave a file's ctime as it was, whatever it does to the size and mtime.
static Digest stamp_sources(const Parcel *parcel, const char *settings) {
    g_autoptr(GString) stamps = g_string_new(settings);
    for (guint i = 0; i < parcel->files->len; i++) {
        const SourceFile *file = parcel->files->pdata[i];
        struct stat status = {0};
        stat(file->path, &status);
        g_string_append_printf(stamps, "\n%s %ju %jd %jd.%ld", file->name, (uintmax_t)status.st_ino,
                               (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                               status.st_ctim.tv_nsec);
    }
    return digest_sha256(bytes_of_text(stamps->str));
}

static cJSON *take_object(cJSON *json, const char *key) {
    return cJSON_IsObject(json_get(json, key)) ? cJSON_DetachItemFromObjectCaseSensitive(json, key)
                                               : NULL;
}

void receipt_open(Receipt *receipt, const char *out, const Parcel *parcel, const char *settings) {
    Digest name = digest_shorten(digest_sha256(bytes_of_text(parcel->folder)), 32);
    *receipt = (Receipt){.out = out,
                         .path = g_build_filename(out, RECEIPT_FOLDER, name.hex, NULL),
                         .sources = stamp_sources(parcel, settings),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    g_autofree char *text = NULL;
    g_autoptr(cJSON) json =
        g_file_get_contents(receipt->path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
    if (g_str_equal(member_text(json, "sources"), receipt->sources.hex))
        receipt->skies = take_object(json, "skies");
    if (!(receipt->pictures = take_object(json, "pictures")))
        receipt->pictures = cJSON_CreateObject();
}

void receipt_free(Receipt *receipt) {
    g_free(receipt->path);
    cJSON_Delete(receipt->skies);
    cJSON_Delete(receipt->pictures);
}

static char *key_of(const Recipe *recipe) {
    g_autofree char *name = g_uri_escape_string(member_text(recipe->preset, "name"), " ", true);
    return g_strconcat(recipe->folder, "/", name, NULL);
}

static char *path_of(const Receipt *receipt, const char *key, const char *extension) {
    return g_strdup_printf("%s/%s.%s", receipt->out, key, extension);
}

static Digest stamp_picture(const Recipe *recipe, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *preset = json_print(recipe->preset);
    g_autofree char *stamp = g_strdup_printf(
        "%s %s %s %jd %jd.%ld", recipe->version, preset, recipe->settings, (intmax_t)status.st_size,
        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    return digest_shorten(digest_sha256(bytes_of_text(stamp)), 32);
}

bool receipt_has(Receipt *receipt, const Recipe *recipe) {
    g_autofree char *key = key_of(recipe);
    pthread_mutex_lock(&receipt->lock);
    const cJSON *note = json_get(receipt->pictures, key);
    g_autofree char *path = path_of(receipt, key, member_text(note, "extension"));
    bool same = g_str_equal(member_text(note, "stamp"), stamp_picture(recipe, path).hex);
    pthread_mutex_unlock(&receipt->lock);
    return same;
}

bool receipt_add(Receipt *receipt, const Recipe *recipe, const char *extension, Bytes picture,
                 Error *error) {
    g_autofree char *key = key_of(recipe);
    g_autofree char *path = path_of(receipt, key, extension);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_errno(error, "making %s", folder);
    if (!output_write(path, picture, error))
        return false;
    cJSON *note = cJSON_CreateObject();
    json_add_text(note, "extension", extension);
    json_add_text(note, "stamp", stamp_picture(recipe, path).hex);
    pthread_mutex_lock(&receipt->lock);
    cJSON_DeleteItemFromObjectCaseSensitive(receipt->pictures, key);
    cJSON_AddItemToObject(receipt->pictures, key, note);
    pthread_mutex_unlock(&receipt->lock);
    return true;
}

bool receipt_save(const Receipt *receipt, Error *error) {
    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_add_text(json, "sources", receipt->sources.hex);
    cJSON_AddItemReferenceToObject(json, "skies", receipt->skies);
    cJSON_AddItemReferenceToObject(json, "pictures", receipt->pictures);
    g_autofree char *text = json_print(json);
    return output_write(receipt->path, bytes_of_text(text), error);
}
