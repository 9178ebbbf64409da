// What is settled before a bucket is trusted with skies.
#include "base/digest.h"
#include "store/layout.h"
#include "store/s3/listing.h"
#include "store/s3/s3.h"

#define WRONG_TAG "\"00000000000000000000000000000000\""

static bool note_object(void *found, G_GNUC_UNUSED const S3Object *object) {
    *(bool *)found = true;
    return false;
}

static bool find_object_in(S3Client *client, const char *folder, bool *found, Error *error) {
    S3Listing first = {.folder = folder, .likely_count = 1, .visit = note_object, .context = found};
    return s3_list(client, &first, error);
}

// Sets `held` to whether the server acted, rather than refusing for the request's condition.
static bool try_condition(S3Client *client, const S3Request *request, bool *held, Error *error) {
    g_auto(S3Reply) reply = {0};
    *held = s3_call(client, request, &reply, error);
    return *held || s3_condition_failed(&reply);
}

// Another replica may be doing the same.
static bool write_format_if_unused(S3Client *client, Error *error) {
    bool used = false, written;
    S3Request put = {
        .method = "PUT", .key = LAYOUT_FORMAT, .if_absent = true, .body = layout_format()};
    return find_object_in(client, LAYOUT_RECORDS "/", &used, error) &&
           find_object_in(client, LAYOUT_FILES "/", &used, error) &&
           (used || try_condition(client, &put, &written, error));
}

static bool check_format(S3Client *client, const char *location, Error *error) {
    g_auto(S3Reply) reply = {0};
    return s3_call(client, &(S3Request){.method = "GET", .key = LAYOUT_FORMAT}, &reply, error) &&
           layout_check_format(buffer_bytes(&reply.body), location, error);
}

static bool settle_format(S3Client *client, const char *location, Error *error) {
    if (check_format(client, location, error))
        return true;
    if (error->code != ERROR_NOT_FOUND || !write_format_if_unused(client, error))
        return false;
    if (check_format(client, location, error))
        return true;
    if (error->code == ERROR_NOT_FOUND)
        layout_set_no_format_error(location, error);
    return false;
}

static S3Request probe_put(const char *key, const char *if_match, bool if_absent) {
    return (S3Request){.method = "PUT",
                       .key = key,
                       .if_match = if_match,
                       .if_absent = if_absent,
                       .body = bytes_of_text("probe")};
}

static bool check_conditional_puts(S3Client *client, const char *key, Error *error) {
    g_auto(S3Reply) object = {0};
    S3Request plain = probe_put(key, NULL, false);
    if (!s3_call(client, &plain, &object, error))
        return false;
    const struct {
        S3Request put;
        bool should_hold;
    } trials[] = {
        {probe_put(key, NULL, true), false},
        {probe_put(key, WRONG_TAG, false), false},
        {probe_put(key, object.tag, false), true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        bool held;
        if (!try_condition(client, &trials[i].put, &held, error))
            return false;
        if (held != trials[i].should_hold)
            return fail(error, ERROR_STORAGE_UNAVAILABLE, NULL,
                        "the S3 server at %s does not honour conditional writes (%s), so racing "
                        "writers would lose skies: upgrade it, or use another",
                        client->settings.bucket_url,
                        trials[i].put.if_absent ? "If-None-Match" : "If-Match");
    }
    return true;
}

static bool is_turned_down(S3Client *client, const S3Request *request) {
    bool held;
    return try_condition(client, request, &held, &(Error){0}) && !held;
}

// A tombstone may go only if that cannot take a new record with it, and if a writer who read the
// old record is still turned down afterwards.
static bool can_drop_tombstones(S3Client *client, const char *key, const char *unused_key) {
    S3Request stale_put = probe_put(unused_key, WRONG_TAG, false);
    return is_turned_down(client,
                          &(S3Request){.method = "DELETE", .key = key, .if_match = WRONG_TAG}) &&
           is_turned_down(client, &stale_put);
}

bool s3_admit(S3Store *s3, const char *location, Error *error) {
    if (!settle_format(&s3->client, location, error))
        return false;
    // The trials are made on a batch that no record names, so the sweep covers a crash here.
    g_autofree char *folder = layout_batch_folder("probe", digest_random().hex);
    g_autofree char *key = layout_file_path(folder, 0), *unused_key = layout_file_path(folder, 1);
    bool sound = check_conditional_puts(&s3->client, key, error);
    s3->can_drop_tombstones = sound && can_drop_tombstones(&s3->client, key, unused_key);
    return s3->store.backend->remove_batch(&s3->store, folder, sound ? error : &(Error){0}) &&
           sound;
}
