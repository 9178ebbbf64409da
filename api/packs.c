// POST /packs: every sky of one upload, each stored or failed by itself.
#include <string.h>

#include "api/upload.h"
#include "base/log.h"

enum { MAX_PREFIX_BYTES = 100, RANDOM_PREFIX_DIGITS = 12, HASH_DIGITS = 8 };

typedef struct {
    char prefix[MAX_PREFIX_BYTES + 1];
} PackQuery;

const Field pack_fields[] = {
    {"prefix", MEMBER(PackQuery, prefix), FIELD_TEXT,
     .help = "Each sky is stored as PREFIX.NAME. By default a random one."},
    {0},
};

static char *plain_id(const char *prefix, const char *name) {
    char *id = g_strconcat(prefix, ".", *name ? name : "sky", NULL);
    return g_strcanon(id, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._", '-');
}

// Where fitting names into ids makes two alike, or loses letters, a hash of the name tells them
// apart. It does not depend on their order, so a pack that is sent again replaces the right skies.
static char *choose_id(const char *prefix, const char *name, GHashTable *uses) {
    g_autofree char *id = plain_id(prefix, name);
    bool shared = GPOINTER_TO_INT(g_hash_table_lookup(uses, id)) > 1;
    if (!shared && strlen(id) <= MAX_ID_BYTES && g_str_is_ascii(name))
        return g_steal_pointer(&id);
    return g_strdup_printf("%.*s-%.*s", MAX_ID_BYTES - HASH_DIGITS - 1, id, HASH_DIGITS,
                           digest_sha256(bytes_of_text(name)).hex);
}

// How many of the skies would have each plain id.
static GHashTable *count_uses(const char *prefix, const Survey *survey) {
    GHashTable *uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < survey->sky_count; i++) {
        char *id = plain_id(prefix, survey->skies[i].name);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(uses, id));
        g_hash_table_insert(uses, id, GINT_TO_POINTER(count + 1));
    }
    return uses;
}

// Leaves the last failure in `error`.
static void store_all(Call *call, const Upload *upload, const char *prefix, cJSON *stored,
                      cJSON *failed, Error *error) {
    g_autoptr(GHashTable) uses = count_uses(prefix, &upload->survey);
    for (int i = 0; i < upload->survey.sky_count; i++) {
        const FoundSky *found = &upload->survey.skies[i];
        g_autofree char *id = choose_id(prefix, found->name, uses);
        Record record;
        Error failure;
        bool done = upload_store(call, upload, found, id, &record, &(bool){0}, &failure);
        cJSON *entry = done ? record_to_json(&record) : problem_to_json(&failure);
        json_add_text(entry, "name", found->name);
        cJSON_AddItemToArray(done ? stored : failed, entry);
        if (!done && error_status(failure.code) >= 500)
            log_write(LOG_ERROR, "%s was not stored: %s", id, failure.detail);
        if (!done)
            *error = failure;
    }
}

bool handle_store_pack(Call *call, Error *error) {
    PackQuery query;
    if (!query_read(call->query, pack_fields, &query, error))
        return false;
    if (!*query.prefix)
        g_strlcpy(query.prefix, digest_random().hex, RANDOM_PREFIX_DIGITS + 1);
    Upload upload;
    if (!id_check(query.prefix, "prefix", error) || !upload_read(call, &upload, error))
        return false;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON *stored = cJSON_AddArrayToObject(json, "skyboxes");
    cJSON *failed = cJSON_AddArrayToObject(json, "failed");
    store_all(call, &upload, query.prefix, stored, failed, error);
    survey_free(&upload.survey);
    if (!stored->child) {
        cJSON_AddItemToObject(call->problem_extras, "failed", cJSON_Duplicate(failed, true));
        return false;
    }
    reply_json(&call->reply, 201, g_steal_pointer(&json));
    reply_with_timing(call);
    return true;
}
