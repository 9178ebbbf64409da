// skybox thumbs: checks what it is asked, runs the batch, and sums it up.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/commands.h"
#include "client/terminal.h"
#include "client/thumbs/batch.h"
#include "client/thumbs/receipt.h"

static bool fail_no_preset(const cJSON *listed, const char *name, Error *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const cJSON *preset = listed->child; preset; preset = preset->next)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", member_text(preset, "name"));
    return fail_usage(error, "there is no preset %s; the server has %s", name, names->str);
}

static bool has_preset(const cJSON *presets, const char *name) {
    for (const cJSON *preset = presets->child; preset; preset = preset->next)
        if (g_str_equal(member_text(preset, "name"), name))
            return true;
    return false;
}

// Adds those that the user named, or else all.
static bool choose_presets(const Arguments *arguments, cJSON *chosen, Error *error) {
    g_autoptr(cJSON) reply = remote_json(arguments, (Request){.path = "/presets"}, error);
    if (!reply)
        return false;
    const cJSON *listed = json_get(reply, "presets");
    if (cJSON_GetArraySize(listed) == 0)
        return fail(error, ERROR_INTERNAL, NULL, "%s lists no presets", arguments->server);
    GPtrArray *named = arguments->presets;
    for (guint i = 0; i < named->len; i++)
        if (!has_preset(listed, named->pdata[i]))
            return fail_no_preset(listed, named->pdata[i], error);
    for (const cJSON *preset = listed->child; preset; preset = preset->next)
        if (named->len == 0 ||
            g_ptr_array_find_with_equal_func(named, member_text(preset, "name"), g_str_equal, NULL))
            cJSON_AddItemToArray(chosen, cJSON_Duplicate(preset, true));
    return true;
}

static bool check_paths(const char *source, const char *out, Error *error) {
    g_autofree char *real_source = realpath(source, NULL);
    if (!real_source)
        return fail_errno(error, "%s", source);
    g_autofree char *real_out = realpath(out, NULL);
    return (g_strcmp0(real_source, real_out) != 0 && !g_str_equal(out, "-")) ||
           fail_usage(error, "-o must name a folder other than %s", source);
}

static bool make_output_folder(const char *out, Error *error) {
    g_autofree char *receipts = g_build_filename(out, RECEIPT_FOLDER, NULL);
    return g_mkdir_with_parents(receipts, 0777) == 0 || fail_errno(error, "making %s", out);
}

static int compare_failures(const void *a, const void *b) {
    return strcmp(member_text(*(cJSON *const *)a, "sky"), member_text(*(cJSON *const *)b, "sky"));
}

static void sum_up(const Batch *batch) {
    g_ptr_array_sort(batch->failures, compare_failures);
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "drawn", batch->drawn);
    cJSON_AddNumberToObject(json, "skipped", batch->skipped);
    cJSON_AddNumberToObject(json, "pictures", batch->pictures);
    cJSON *failed = cJSON_AddArrayToObject(json, "failed");
    for (guint i = 0; i < batch->failures->len; i++) {
        cJSON *failure = batch->failures->pdata[i];
        tell("failed: %s: %s", member_text(failure, "sky"), member_text(failure, "detail"));
        cJSON_AddItemReferenceToArray(failed, failure);
    }
    if (!batch->arguments->json)
        say("Skies: %d drawn, %d already done, %u failed. Pictures written to %s: %d.",
            batch->drawn, batch->skipped, batch->failures->len, batch->arguments->output,
            batch->pictures);
    else if (!batch->stopped)
        say_json(json);
}

bool command_thumbs(const Arguments *arguments, Error *error) {
    const char *source = arguments->operands->pdata[0], *out = arguments->output;
    if (parameter_find(arguments->parameters, "preset"))
        return fail_usage(error, "thumbs takes presets as --preset NAME");
    if (arguments->material && access(arguments->material, R_OK) != 0)
        return fail_errno(error, "%s", arguments->material);
    g_autoptr(cJSON) presets = cJSON_CreateArray();
    if (!check_paths(source, out, error) || !choose_presets(arguments, presets, error))
        return false;
    g_auto(Tree) tree = tree_read(source, out);
    if (tree.parcels->len + tree.problems->len == 0)
        return fail(error, ERROR_NOT_FOUND, NULL, "found no skies in %s", source);
    if (!make_output_folder(out, error))
        return false;

    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    Batch batch = {arguments, &tree, presets, .failures = failures,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    for (guint i = 0; i < tree.problems->len; i++) {
        error_set(error, ERROR_BAD_REQUEST, NULL, "%s", (char *)tree.problems->pdata[i]);
        batch_add_failure(&batch, source, error);
    }
    batch_run(&batch);
    sum_up(&batch);
    if (batch.stopped)
        *error = batch.error;
    return !batch.stopped && (failures->len + batch.untidy == 0 || fail_quietly(error));
}
