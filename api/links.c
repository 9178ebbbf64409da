// POST /skyboxes/{id}/links
#include "api/call.h"

#include <time.h>

enum { USUAL_DETAIL = 1024 };

typedef struct {
    int expires_in, max_size, max_detail;
} LinkTerms;

const Field link_fields[] = {
    {"expires_in", MEMBER(LinkTerms, expires_in), FIELD_INTEGER, "3600", 1, 1e9,
     .help = "Seconds until the link stops working."},
    {"max_size", MEMBER(LinkTerms, max_size), FIELD_INTEGER, "1920", 1, 65535,
     .help = "The most pixels a side of its pictures."},
    {"max_detail", MEMBER(LinkTerms, max_detail), FIELD_INTEGER, NULL, 1, 65535,
     .help = "The largest faces that it shows. By default half the sky's, and at most 1024."},
    {0},
};

static bool read_terms(Bytes text, LinkTerms *terms, Error *error) {
    fields_set_defaults(link_fields, terms);
    g_autoptr(cJSON) json = json_parse(text.size ? text : bytes_of_text("{}"), error);
    if (!json)
        return false;
    if (!cJSON_IsObject(json))
        return fail(error, ERROR_BAD_REQUEST, NULL,
                    "the body must be a JSON object, such as {\"expires_in\": 3600}");
    for (const cJSON *member = json->child; member; member = member->next) {
        const Field *field = fields_find(link_fields, member->string);
        if (!field)
            return fail(error, ERROR_BAD_PARAMETER, member->string,
                        "\"%.200s\" is not a term of a link; the nearest is \"%s\"", member->string,
                        fields_nearest((const Field *const[]){link_fields, NULL}, member->string));
        if (!field_parse_json(field, member, terms, error))
            return false;
    }
    return true;
}

static cJSON *link_to_json(const char *secret, const Record *record, Grant grant) {
    g_autofree char *key = key_sign(secret, record->id, grant);
    g_autofree char *render_url =
        g_strdup_printf("/render?id=%s&v=%s&key=%s", record->id, record->version.hex, key);
    g_autofree char *view_url = g_strdup_printf("/view?id=%s&key=%s", record->id, key);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "key", key);
    json_add_text(json, "render_url", render_url);
    json_add_text(json, "view_url", view_url);
    return json;
}

bool handle_make_link(Call *call, Error *error) {
    Bytes text;
    if (!span_map(call->body, &text, error))
        return false;
    LinkTerms terms;
    bool understood = read_terms(text, &terms, error);
    span_unmap(&text);
    Record record;
    if (!understood || !library_find(call->api->library, call->id, true, &record, error))
        return false;
    int usual = CLAMP(record.arrangement.face_size / 2, 1, USUAL_DETAIL);
    Grant grant = {time(NULL) + terms.expires_in, terms.max_size,
                   terms.max_detail ? terms.max_detail : usual};
    reply_json(&call->reply, 201, link_to_json(call->api->options.link_secret, &record, grant));
    return true;
}
