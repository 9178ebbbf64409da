#include "client/thumbs/batch.h"

#include <string.h>

#include "base/parallel.h"
#include "client/interrupt.h"
#include "client/loan.h"
#include "client/output.h"
#include "client/terminal.h"
#include "client/thumbs/receipt.h"

typedef struct {
    Batch *batch;
    GPtrArray *upload_parameters, *render_parameters; // borrowed text
    char *settings;                                   // all of the user's that changes a picture
} Run;

// One parcel, while its skies are on the server.
typedef struct {
    const Run *run;
    const Parcel *parcel;
    Receipt *receipt;
    GPtrArray *skies, *folders;
} Visit;

static bool would_fail_all(const Batch *batch, const Error *error) {
    return error_is_no_server(error) || error->code == ERROR_BAD_PARAMETER ||
           error->code == ERROR_UNAUTHORIZED ||
           (error->code == ERROR_BAD_MATERIAL && batch->arguments->material);
}

void batch_add_failure(Batch *batch, const char *sky, const Error *error) {
    if (!*error->detail) // Ctrl-C
        return;
    pthread_mutex_lock(&batch->lock);
    if (would_fail_all(batch, error)) {
        batch->stopped = true;
        batch->error = *error;
    } else {
        cJSON *failure = cJSON_CreateObject();
        json_add_text(failure, "sky", sky);
        json_add_text(failure, "code", error_name(error->code));
        json_add_text(failure, "detail", error->detail);
        g_ptr_array_add(batch->failures, failure);
    }
    pthread_mutex_unlock(&batch->lock);
}

static bool should_stop(Batch *batch) {
    pthread_mutex_lock(&batch->lock);
    bool stopped = batch->stopped;
    pthread_mutex_unlock(&batch->lock);
    return stopped || is_interrupted();
}

static void count(Batch *batch, int *counter, int more) {
    pthread_mutex_lock(&batch->lock);
    *counter += more;
    pthread_mutex_unlock(&batch->lock);
}

static bool draw_picture(const Visit *visit, const cJSON *record, const Recipe *recipe,
                         Error *error) {
    g_autofree char *id = g_strconcat("id=", member_text(record, "id"), NULL);
    g_autofree char *preset = g_strconcat("preset=", member_text(recipe->preset, "name"), NULL);
    g_autoptr(GPtrArray) parameters = g_ptr_array_copy(visit->run->render_parameters, NULL, NULL);
    g_ptr_array_add(parameters, id);
    g_ptr_array_add(parameters, preset);
    g_auto(Reply) reply = {0};
    Request request = {.path = "/render", .parameters = parameters};
    if (!remote_call(visit->run->batch->arguments, request, &reply, error))
        return false;
    const char *extension = extension_of_reply(&reply, error);
    return extension &&
           receipt_add(visit->receipt, recipe, extension, buffer_bytes(&reply.body), error);
}

static bool draw_presets(const Visit *visit, int index, const char *label, Error *error) {
    Batch *batch = visit->run->batch;
    const cJSON *record = visit->skies->pdata[index];
    if (is_refusal(record)) {
        error_from_problem(record, error);
        return false;
    }
    Recipe recipe = {visit->folders->pdata[index], member_text(record, "version"), NULL,
                     visit->run->settings};
    bool drew = false;
    cJSON_ArrayForEach (recipe.preset, batch->presets) {
        if (receipt_has(visit->receipt, &recipe))
            continue;
        if (!draw_picture(visit, record, &recipe, error))
            return false;
        count(batch, &batch->pictures, 1);
        drew = true;
    }
    if (drew)
        tell_corrections(label, record);
    count(batch, drew ? &batch->drawn : &batch->skipped, 1);
    return true;
}

static void draw_sky(void *context, int index) {
    const Visit *visit = context;
    if (should_stop(visit->run->batch))
        return;
    const char *source = visit->parcel->source;
    g_autofree char *label =
        visit->skies->len == 1
            ? g_strdup(source)
            : g_strdup_printf("%s (%s)", source, member_text(visit->skies->pdata[index], "name"));
    Error error;
    if (!draw_presets(visit, index, label, &error))
        batch_add_failure(visit->run->batch, label, &error);
    progress_advance(1);
}

// From each sky's folder to its version. NULL if any was refused, which the next run must say too.
static cJSON *list_versions(const Visit *visit) {
    g_autoptr(cJSON) versions = cJSON_CreateObject();
    for (guint i = 0; i < visit->skies->len; i++) {
        if (is_refusal(visit->skies->pdata[i]))
            return NULL;
        json_add_text(versions, visit->folders->pdata[i],
                      member_text(visit->skies->pdata[i], "version"));
    }
    return g_steal_pointer(&versions);
}

static void draw_loan(const Run *run, const Parcel *parcel, Receipt *receipt, const Loan *loan) {
    Batch *batch = run->batch;
    g_autoptr(GPtrArray) skies = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (cJSON *sky = loan->skies->child; sky; sky = sky->next) {
        g_ptr_array_add(skies, sky);
        g_ptr_array_add(names, (char *)member_text(sky, "name"));
    }
    g_autoptr(GPtrArray) folders = tree_place_skies(batch->tree, parcel, names);
    Visit visit = {run, parcel, receipt, skies, folders};
    progress_expect((int)skies->len - 1);
    parallel_spread((int)skies->len, batch->arguments->jobs, draw_sky, &visit);

    cJSON_Delete(receipt->skies);
    receipt->skies = list_versions(&visit);
    Error error;
    if (!receipt_save(receipt, &error))
        batch_add_failure(batch, parcel->source, &error);
}

static bool is_done(const Run *run, const Parcel *parcel, Receipt *receipt) {
    const cJSON *sky;
    cJSON_ArrayForEach (sky, receipt->skies) {
        Recipe recipe = {sky->string, cJSON_GetStringValue(sky), NULL, run->settings};
        if (!recipe.version || tree_gave_away(run->batch->tree, parcel, recipe.folder))
            return false;
        cJSON_ArrayForEach (recipe.preset, run->batch->presets) {
            if (!receipt_has(receipt, &recipe))
                return false;
        }
    }
    return cJSON_GetArraySize(receipt->skies) > 0;
}

static void do_parcel(void *context, int index) {
    const Run *run = context;
    Batch *batch = run->batch;
    if (should_stop(batch))
        return;
    const Parcel *parcel = batch->tree->parcels->pdata[index];
    g_auto(Receipt) receipt;
    receipt_open(&receipt, batch->arguments->output, parcel, run->settings);
    if (is_done(run, parcel, &receipt)) {
        count(batch, &batch->skipped, cJSON_GetArraySize(receipt.skies));
        progress_expect(-1);
        return;
    }
    Loan loan;
    Error error;
    if (loan_begin(batch->arguments, parcel->files, run->upload_parameters, &loan, &error)) {
        draw_loan(run, parcel, &receipt, &loan);
    } else {
        batch_add_failure(batch, parcel->source, &error);
        progress_advance(1);
    }
    if (!loan_end(batch->arguments, &loan))
        count(batch, &batch->untidy, 1);
}

static bool is_for_uploads(const char *parameter) {
    return g_str_has_prefix(parameter, "layout=") || g_str_has_prefix(parameter, "arrange=") ||
           g_str_has_prefix(parameter, "repair=") || g_str_has_prefix(parameter, "select=");
}

void batch_run(Batch *batch) {
    const Arguments *arguments = batch->arguments;
    g_autoptr(GPtrArray) for_uploads = g_ptr_array_new();
    g_autoptr(GPtrArray) for_pictures = g_ptr_array_new();
    g_autoptr(GString) settings = g_string_new(SKYBOXD_VERSION);
    for (guint i = 0; i < arguments->parameters->len; i++) {
        char *parameter = arguments->parameters->pdata[i];
        g_ptr_array_add(is_for_uploads(parameter) ? for_uploads : for_pictures, parameter);
        g_string_append_printf(settings, "\n%s", parameter);
    }
    g_autofree char *material = NULL;
    if (arguments->material && g_file_get_contents(arguments->material, &material, NULL, NULL))
        g_string_append(settings, material);
    Run run = {batch, for_uploads, for_pictures, settings->str};
    progress_expect((int)batch->tree->parcels->len);
    parallel_spread((int)batch->tree->parcels->len, arguments->jobs, do_parcel, &run);
    progress_end();
}
