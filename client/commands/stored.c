// The commands on stored skies: upload, list, show, delete and link.
#include <string.h>

#include "client/commands.h"
#include "client/sending.h"
#include "client/terminal.h"

bool command_upload(const Arguments *arguments, Error *error) {
    g_autofree char *path = arguments->id ? sky_path(arguments->id, "") : g_strdup("/skyboxes");
    g_auto(Reply) reply = {0};
    if (!send_sky(arguments, (Request){.path = path, .parameters = arguments->parameters}, &reply,
                  error))
        return false;
    if (!json_get_text(reply.json, "id"))
        return fail(error, ERROR_INTERNAL, NULL, "%s gave no id, as skyboxd would",
                    arguments->server);
    tell_corrections(NULL, reply.json);
    if (json_get(reply.json, "broken_seams") && json_get(reply.json, "broken_seams")->child)
        tell("warning: some faces do not join; skybox check says which");
    if (arguments->json)
        say_json(reply.json);
    else
        say("%s", member_text(reply.json, "id"));
    return true;
}

bool command_list(const Arguments *arguments, Error *error) {
    g_autoptr(cJSON) records = cJSON_CreateArray();
    if (!remote_list(arguments, "", records, error))
        return false;
    if (arguments->json) {
        say_json(records);
        return true;
    }
    int widest = 0;
    for (const cJSON *record = records->child; record; record = record->next)
        widest = MAX(widest, (int)strlen(member_text(record, "id")));
    for (const cJSON *record = records->child; record; record = record->next)
        say("%-*s  %5.0f  %s  %-8s  %s", widest, member_text(record, "id"),
            cJSON_GetNumberValue(json_get(record, "face_size")),
            cJSON_IsTrue(json_get(record, "hdr")) ? "HDR" : "LDR", member_text(record, "layout"),
            member_text(record, "created"));
    return true;
}

static void say_value(const char *label, const cJSON *value) {
    g_autofree char *printed = json_print(value);
    say("%-14s %s", label, cJSON_IsString(value) ? value->valuestring : printed);
}

bool command_show(const Arguments *arguments, Error *error) {
    g_autofree char *path = sky_path(arguments->operands->pdata[0], "");
    g_autoptr(cJSON) record = remote_json(arguments, (Request){.path = path}, error);
    if (!record)
        return false;
    if (arguments->json || !cJSON_IsObject(record)) {
        say_json(record);
        return true;
    }
    for (const cJSON *member = record->child; member; member = member->next) {
        if (!cJSON_IsArray(member))
            say_value(member->string, member);
        else
            for (const cJSON *item = member->child; item; item = item->next)
                say_value(item == member->child ? member->string : "", item);
    }
    return true;
}

bool command_delete(const Arguments *arguments, Error *error) {
    for (guint i = 0; i < arguments->operands->len; i++) {
        g_autofree char *path = sky_path(arguments->operands->pdata[i], "");
        g_auto(Reply) reply = {0};
        if (!remote_call(arguments, (Request){.method = "DELETE", .path = path}, &reply, error))
            return false;
    }
    return true;
}

// The server reads numbers in quotes too, and judges the names.
static char *terms_to_json(const GPtrArray *parameters) {
    g_autoptr(cJSON) terms = cJSON_CreateObject();
    for (guint i = 0; i < parameters->len; i++) {
        g_auto(GStrv) parts = g_strsplit(parameters->pdata[i], "=", 2);
        json_add_text(terms, parts[0], parts[1]);
    }
    return json_print(terms);
}

bool command_link(const Arguments *arguments, Error *error) {
    g_autofree char *path = sky_path(arguments->operands->pdata[0], "/links");
    g_autofree char *terms = terms_to_json(arguments->parameters);
    g_autoptr(cJSON) link = remote_json(arguments, (Request){"POST", path, .json = terms}, error);
    if (!link)
        return false;
    g_autofree char *url = remote_public_url(arguments, member_text(link, "view_url"));
    if (arguments->json)
        say_json(link);
    else
        say("%s", url);
    return true;
}
