#include "client/loan.h"

#include <string.h>

#include "base/digest.h"
#include "client/terminal.h"

static int compare_names(const void *a, const void *b) {
    return strcmp(member_text(*(cJSON *const *)a, "name"), member_text(*(cJSON *const *)b, "name"));
}

static cJSON *skies_of(const cJSON *reply) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    static const char *const lists[] = {"skyboxes", "failed"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        cJSON *sky;
        cJSON_ArrayForEach (sky, json_get(reply, lists[i])) {
            g_ptr_array_add(found, sky);
        }
    }
    if (found->len == 0)
        g_ptr_array_add(found, (cJSON *)reply);
    g_ptr_array_sort(found, compare_names);
    cJSON *skies = cJSON_CreateArray();
    for (guint i = 0; i < found->len; i++)
        cJSON_AddItemToArray(skies, cJSON_Duplicate(found->pdata[i], true));
    return skies;
}

static bool blames_the_files(const Reply *reply, const Error *error) {
    return is_refusal(reply->json) && (reply->status == 413 || reply->status == 415 ||
                                       reply->status == 422 || error->code == ERROR_BAD_MATERIAL);
}

static bool has_status(const cJSON *skies, int least, int most) {
    for (const cJSON *sky = skies->child; sky; sky = sky->next)
        if (json_get_int(sky, "status", least, most, &(int){0}))
            return true;
    return false;
}

static bool send_once(const Arguments *arguments, Request request, Loan *loan, Error *error) {
    g_auto(Reply) reply = {0};
    if (!remote_call(arguments, request, &reply, error) && !blames_the_files(&reply, error)) {
        loan->uncertain |= reply.status / 100 != 4 && !error_is_no_server(error);
        return false;
    }
    if (!reply.json)
        return fail(error, ERROR_INTERNAL, NULL, "the server's reply is not JSON");
    cJSON_Delete(loan->skies);
    loan->skies = skies_of(reply.json);
    loan->uncertain |= has_status(loan->skies, 500, 599);
    return true;
}

bool loan_begin(const Arguments *arguments, const GPtrArray *files, const GPtrArray *parameters,
                Loan *loan, Error *error) {
    *loan = (Loan){0};
    g_snprintf(loan->prefix, sizeof loan->prefix, "skybox-tmp-%.16s", digest_random().hex);
    g_autofree char *path = parameter_find(parameters, "select")
                                ? sky_path(loan->prefix, ".sky")
                                : g_strconcat("/packs?prefix=", loan->prefix, NULL);
    Request request = {"POST", path, parameters, files, .material = arguments->material};
    // A pack can succeed although the server was too busy for some of its skies.
    for (int attempt = 0; send_once(arguments, request, loan, error); attempt++)
        if (!has_status(loan->skies, 503, 503) || !wait_to_retry(attempt, 1, false))
            return true;
    return false;
}

static bool delete_all(const Arguments *arguments, const Loan *loan, Error *error) {
    const cJSON *sky;
    cJSON_ArrayForEach (sky, loan->skies) {
        const char *id = member_text(sky, "id");
        g_autofree char *path = sky_path(id, "");
        g_auto(Reply) reply = {0};
        if (g_str_has_prefix(id, loan->prefix) &&
            !remote_call(arguments, (Request){"DELETE", path, .tidying = true}, &reply, error) &&
            reply.status != 404)
            return false;
    }
    return true;
}

bool loan_end(const Arguments *arguments, Loan *loan) {
    Error error;
    if (loan->uncertain) {
        cJSON_Delete(loan->skies);
        loan->skies = cJSON_CreateArray();
    }
    bool tidy = (!loan->uncertain || remote_list(arguments, loan->prefix, loan->skies, &error)) &&
                delete_all(arguments, loan, &error);
    if (!tidy)
        tell("skybox: skies named %s.* may be left on the server: %s", loan->prefix, error.detail);
    g_clear_pointer(&loan->skies, cJSON_Delete);
    return tidy;
}
