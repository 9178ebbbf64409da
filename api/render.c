// GET and POST /render.
#include <string.h>
#include <time.h>

#include "api/picture.h"
#include "api/upload.h"

typedef struct {
    char id[256], version[256], key[256];
} SkyChoice;

const Field stored_sky_fields[] = {
    {"id", MEMBER(SkyChoice, id), FIELD_TEXT, "default", .help = "The sky."},
    {"v", MEMBER(SkyChoice, version), FIELD_TEXT,
     .help = "The sky's version. With the current one, the reply may be cached."},
    {"key", MEMBER(SkyChoice, key), FIELD_TEXT, .help = "A preview link's key."},
    {0},
};

static char *cache_control(const Call *call, bool current) {
    const ApiOptions *options = &call->api->options;
    bool private = options->token && !call->has_key;
    if (!current)
        return g_strdup(private ? "private, no-cache" : "no-cache");
    int64_t age = options->max_age;
    if (call->has_key)
        age = CLAMP(call->grant.expires - time(NULL) - 1, 0, age);
    return g_strdup_printf("%s, max-age=%d", private ? "private" : "public", (int)age);
}

// Proxies refuse a reply whose headers are long, and a cut escape would not decode.
static void append_correction(GString *header, const char *correction) {
    enum { MOST_BYTES = 2000 };
    g_autofree char *text = header_text(correction);
    if (header->len + strlen(text) <= MOST_BYTES)
        g_string_append_printf(header, "%s%s", header->len ? "; " : "", text);
}

// `findings` may be NULL.
static void describe_picture(Call *call, const Order *order, const Findings *findings) {
    g_autoptr(GString) corrections = g_string_new(NULL);
    if (*order->fallback)
        append_correction(corrections, order->fallback);
    for (int i = 0; findings && i < findings->correction_count; i++)
        append_correction(corrections, findings->corrections[i]);
    if (corrections->len)
        reply_header(&call->reply, "Skybox-Corrections", "%s", corrections->str);
    if (order->negotiated)
        reply_header(&call->reply, "Vary", "Accept");
    reply_with_timing(call);
}

static bool render_record(Call *call, const SkyChoice *choice, const Record *record, Order order,
                          Error *error) {
    if (!order_fit(call, record, &order, error))
        return false;
    g_autofree char *caching = cache_control(call, !strcmp(choice->version, record->version.hex));
    if (!reply_if_unchanged(call, order_etag(call, record, &order).hex, caching) &&
        !picture_make(call, record, NULL, &order, error))
        return false;
    describe_picture(call, &order, NULL);
    return true;
}

// A sky can be replaced between the reading of its record and of its files; then start again.
static bool render_current(Call *call, const SkyChoice *choice, const Order *order, Error *error) {
    enum { ATTEMPTS = 3 };
    Digest failed_batch = {0};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Record record;
        if (!library_find(call->api->library, choice->id, attempt > 0, &record, error))
            return false;
        if (attempt > 0 && !record.builtin && strcmp(record.batch.hex, failed_batch.hex) == 0)
            return fail(error, ERROR_INTERNAL, NULL, "the store has lost files of %s", choice->id);
        if (render_record(call, choice, &record, *order, error))
            return true;
        if (error->code != ERROR_NOT_FOUND)
            return false;
        failed_batch = record.batch;
        g_ptr_array_set_size(call->reply.headers, 0);
    }
    return fail(error, ERROR_BUSY, NULL, "%s is replaced faster than it can be drawn", choice->id);
}

bool handle_render_stored(Call *call, Error *error) {
    SkyChoice choice;
    Order order;
    // An empty id is a program's slip, which must not pass for the default sky.
    const char *given_id = query_find(call->query, "id");
    return (!given_id || id_check(given_id, "id", error)) &&
           query_read(call->query, stored_sky_fields, &choice, error) &&
           order_read(call, &order, error) && render_current(call, &choice, &order, error);
}

static bool render_new_sky(Call *call, const NewSky *sky, Order *order, Error *error) {
    if (!order_fit(call, &sky->record, order, error) ||
        !picture_make(call, &sky->record, &sky->chain, order, error))
        return false;
    reply_header(&call->reply, "ETag", "W/\"%s\"", order_etag(call, &sky->record, order).hex);
    reply_header(&call->reply, "Cache-Control", "no-store");
    describe_picture(call, order, &sky->record.findings);
    return true;
}

bool handle_render_upload(Call *call, Error *error) {
    Order order;
    Upload upload;
    if (!order_read(call, &order, error) || !upload_read(call, &upload, error))
        return false;
    const FoundSky *found = upload_select(call, &upload, error);
    NewSky sky;
    bool prepared = found && upload_prepare(call, &upload, found, &sky, error);
    survey_free(&upload.survey);
    if (!prepared)
        return false;
    bool rendered = render_new_sky(call, &sky, &order, error);
    new_sky_free(&sky);
    return rendered;
}
