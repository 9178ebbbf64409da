// The routes under /skyboxes.
#include <string.h>

#include "api/multipart.h"
#include "api/upload.h"
#include "base/log.h"

enum { RANDOM_ID_DIGITS = 20 };

typedef struct {
    int limit;
    char after[MAX_ID_BYTES + 1];
} Page;

const Field list_fields[] = {
    {"limit", MEMBER(Page, limit), FIELD_INTEGER, "100", 1, 1000, .help = "The most to list."},
    {"after", MEMBER(Page, after), FIELD_TEXT, .help = "Start after this id: the last `next`."},
    {0},
};

bool handle_store_sky(Call *call, Error *error) {
    Digest random_id = digest_shorten(digest_random(), RANDOM_ID_DIGITS);
    const char *id = call->id ? call->id : random_id.hex;
    Upload upload;
    if (!upload_read(call, &upload, error))
        return false;
    const FoundSky *found = upload_select(call, &upload, error);
    Record record;
    bool replaced;
    bool stored = found && upload_store(call, &upload, found, id, &record, &replaced, error);
    survey_free(&upload.survey);
    if (!stored)
        return false;
    reply_json(&call->reply, replaced ? 200 : 201, record_to_json(&record));
    reply_header(&call->reply, "Location", "/skyboxes/%s", id);
    reply_with_timing(call);
    return true;
}

bool handle_get_sky(Call *call, Error *error) {
    Record record;
    if (!library_find(call->api->library, call->id, true, &record, error))
        return false;
    reply_json(&call->reply, 200, record_to_json(&record));
    return true;
}

bool handle_delete_sky(Call *call, Error *error) {
    call->reply.status = 204;
    return library_delete(call->api->library, call->id, error);
}

bool handle_put_material(Call *call, Error *error) {
    Material material;
    Record record;
    if (multipart_is_form(call_header(call, "Content-Type")))
        return fail(error, ERROR_BAD_MATERIAL, "material",
                    "send the material's JSON as the whole body, not as a form");
    if (!material_read(call->api, call->body, &material, error) ||
        !library_set_material(call->api->library, call->id, &material, &record, error))
        return false;
    reply_json(&call->reply, 200, record_to_json(&record));
    return true;
}

// A sky that has just gone, or whose record is damaged, must not take the list with it.
static bool add_to_list(Library *library, const char *id, cJSON *list, Error *error) {
    Record record;
    if (library_find(library, id, false, &record, error)) {
        if (!record.builtin)
            cJSON_AddItemToArray(list, record_to_json(&record));
        return true;
    }
    if (error->code == ERROR_INTERNAL)
        log_write(LOG_ERROR, "left out of the list: %s", error->detail);
    return error->code == ERROR_INTERNAL || error->code == ERROR_NOT_FOUND;
}

bool handle_list_skies(Call *call, Error *error) {
    Library *library = call->api->library;
    Page page;
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    if (!query_read(call->query, list_fields, &page, error) ||
        !library_list(library, page.after, page.limit + 1, ids, error))
        return false;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(json, "skyboxes");
    for (int i = 0; i < MIN(page.limit, (int)ids->len); i++)
        if (!add_to_list(library, ids->pdata[i], list, error))
            return false;
    if ((int)ids->len > page.limit)
        json_add_text(json, "next", ids->pdata[page.limit - 1]);
    else
        cJSON_AddNullToObject(json, "next");
    reply_json(&call->reply, 200, g_steal_pointer(&json));
    return true;
}

static bool open_named_file(Call *call, Error *error) {
    Record record;
    if (!library_find(call->api->library, call->id, true, &record, error))
        return false;
    for (int i = 0; i < record.file_count; i++)
        if (strcmp(record.files[i].name, call->name) == 0)
            return library_open_file(call->api->library, &record, i, &call->reply.file, error);
    return fail(error, ERROR_NOT_FOUND, "name", "%s has no file named \"%.200s\"", call->id,
                call->name);
}

bool handle_get_file(Call *call, Error *error) {
    // A replacement can take the files away between the record and them.
    if (!open_named_file(call, error) &&
        (error->code != ERROR_NOT_FOUND || !open_named_file(call, error)))
        return false;
    Reply *reply = &call->reply;
    g_autofree char *exact = g_uri_escape_string(call->name, NULL, false);
    g_autofree char *plain =
        g_strcanon(g_strdup(call->name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS " +-.", '_');
    reply->status = 200;
    reply_header(reply, "Content-Type", "application/octet-stream");
    reply_header(reply, "Content-Disposition", "attachment; filename=\"%s\"; filename*=UTF-8''%s",
                 plain, exact);
    reply_header(reply, "Cache-Control", "no-store");
    return true;
}
