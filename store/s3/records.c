// Records in a bucket. Every change is a conditional PUT, deletion too: some servers ignore the
// condition on a DELETE, which could then destroy a sky that another replica has just put there.
// So a deleted record becomes a tombstone, an empty object that counts as no record. Dropping it
// changes nothing that readers see, and is done only on servers where that is safe.
#include "base/clock.h"
#include "base/digest.h"
#include "store/layout.h"
#include "store/s3/listing.h"
#include "store/s3/s3.h"

#define FOLDER LAYOUT_RECORDS "/"

enum { MAX_CREATE_ROUNDS = 8 };

static char *record_key(const char *id) {
    return g_strconcat(FOLDER, id, NULL);
}

// For a missing object, it gives an empty body and an empty tag.
static bool get_object(S3Store *s3, const char *key, S3Reply *object, Error *error) {
    if (s3_call(&s3->client, &(S3Request){.method = "GET", .key = key}, object, error))
        return *object->tag ||
               fail(error, ERROR_STORAGE_UNAVAILABLE, NULL, "S3 gave no ETag for %s", key);
    s3_reply_free(object);
    *object = (S3Reply){0};
    return error->code == ERROR_NOT_FOUND;
}

static bool fetch_record(S3Store *s3, const char *id, StoredRecord *record, Error *error) {
    g_autofree char *key = record_key(id);
    g_auto(S3Reply) object = {0};
    double asked_at = clock_now();
    if (!get_object(s3, key, &object, error))
        return false;
    *record = (StoredRecord){0};
    if (object.body.size > 0) {
        g_strlcpy(record->tag, object.tag, sizeof record->tag);
        record->text = object.body;
        object.body = (Buffer){0};
    }
    recent_add(s3->recent, id, record, asked_at);
    return true;
}

bool s3_read_record(Store *store, const char *id, Freshness freshness, StoredRecord *record,
                    Error *error) {
    S3Store *s3 = (S3Store *)store;
    bool known = freshness == READ_RECENT && recent_find(s3->recent, id, record);
    return (known || fetch_record(s3, id, record, error)) &&
           (record->text.size > 0 || fail(error, ERROR_NOT_FOUND, NULL, "no record"));
}

static void drop_tombstone(S3Store *s3, const char *key, const char *tag) {
    if (s3->can_drop_tombstones && tag && *tag)
        s3_send(&s3->client, &(S3Request){.method = "DELETE", .key = key, .if_match = tag},
                &(Error){0});
}

// Looks whether a write whose answer was lost is in place. If it is not, it may have been replaced
// since, or still be on its way, so nothing more can be known.
static bool find_own_write(S3Store *s3, const S3Request *put, S3Reply *object) {
    s3_reply_free(object);
    return get_object(s3, put->key, object, &(Error){0}) && g_str_equal(object->mark, put->mark);
}

// `tag` is the object's, even a tombstone's, or empty for no object.
static Swap replace_object(S3Store *s3, const char *key, const char *tag, Bytes text,
                           Error *error) {
    Digest mark = digest_shorten(digest_random(), 32);
    S3Request put = {
        .method = "PUT",
        .key = key,
        .if_match = *tag ? tag : NULL,
        .if_absent = !*tag,
        .mark = mark.hex,
        .body = text,
    };
    g_auto(S3Reply) reply = {0};
    if (!s3_call(&s3->client, &put, &reply, error)) {
        if (reply.sends == 0)
            return s3_condition_failed(&reply) ? SWAP_CONFLICT : SWAP_REFUSED;
        if (!find_own_write(s3, &put, &reply)) {
            error_set(error, ERROR_STORAGE_UNAVAILABLE, NULL,
                      "a write may or may not have taken effect: %s", error->detail);
            return SWAP_UNKNOWN;
        }
    }
    if (text.size == 0)
        drop_tombstone(s3, key, reply.tag);
    return SWAP_DONE;
}

// "No record" is a tombstone or no object, and one may turn into the other meanwhile.
static Swap replace_nothing(S3Store *s3, const char *key, Bytes text, Error *error) {
    Swap swap = SWAP_CONFLICT;
    for (int round = 0; round < MAX_CREATE_ROUNDS && swap == SWAP_CONFLICT; round++) {
        g_auto(S3Reply) object = {0};
        if (!get_object(s3, key, &object, error))
            return SWAP_REFUSED;
        if (object.body.size > 0)
            return SWAP_CONFLICT;
        swap = text.size > 0 ? replace_object(s3, key, object.tag, text, error) : SWAP_DONE;
    }
    return swap;
}

Swap s3_swap_record(Store *store, const char *id, const char *expected, Bytes text, Error *error) {
    S3Store *s3 = (S3Store *)store;
    g_autofree char *key = record_key(id);
    Swap swap = *expected ? replace_object(s3, key, expected, text, error)
                          : replace_nothing(s3, key, text, error);
    recent_forget(s3->recent, id);
    return swap;
}

typedef struct {
    GPtrArray *ids;
    int room;
} IdPage;

static bool collect_id(void *context, const S3Object *object) {
    IdPage *page = context;
    if (page->room > 0 && !object->empty && layout_is_id(object->name)) {
        g_ptr_array_add(page->ids, g_strdup(object->name));
        page->room--;
    }
    return page->room > 0;
}

bool s3_list_records(Store *store, const char *after, int limit, GPtrArray *ids, Error *error) {
    S3Listing listing = {
        .folder = FOLDER,
        .after = after,
        .likely_count = limit,
        .visit = collect_id,
        .context = &(IdPage){ids, limit},
    };
    return s3_list(&((S3Store *)store)->client, &listing, error);
}

static bool drop_if_tombstone(void *s3, const S3Object *object) {
    if (object->empty && layout_is_id(object->name)) {
        g_autofree char *key = record_key(object->name);
        drop_tombstone(s3, key, object->tag);
    }
    return !sweep_is_interrupted();
}

bool s3_tidy_records(Store *store, Error *error) {
    S3Store *s3 = (S3Store *)store;
    S3Listing listing = {.folder = FOLDER, .visit = drop_if_tombstone, .context = s3};
    return !s3->can_drop_tombstones || s3_list(&s3->client, &listing, error);
}
