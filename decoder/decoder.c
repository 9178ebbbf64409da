// The daemon's side of decoder.h: it sizes each job, and believes nothing of a reply unchecked.
#include "decoder/decoder.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/log.h"
#include "decoder/chain_file.h"
#include "decoder/tasks.h"
#include "decoder/wire.h"
#include "sky/levels.h"

// For listing zips, sorting their names and reading headers.
#define SURVEY_BYTES (96 * MIB)
// For threads' stacks, the rows that levels and the look are made from, and the allocator's waste.
#define SMALL_THINGS_BYTES (48 * MIB)
// For Mesa's code and its compiler.
#define MESA_BYTES (128 * MIB)

static const double SPARING_SECONDS = 5;

struct Decoder {
    Launchers *launchers;
    char *scratch;
    size_t max_unpacked;
    int timeout;
    atomic_int preparing;
    _Atomic(double) spare_until;
};

void decoder_run_if_child(int argc, char **argv) {
    launcher_run_if_asked(argc, argv, decoder_tasks);
}

static ChildJob job_new(const Decoder *decoder, Task task, const cJSON *request, size_t memory) {
    return (ChildJob){.task = task,
                      .request = request,
                      .files.output = -1,
                      .limits.memory = memory,
                      .timeout = decoder->timeout};
}

Decoder *decoder_open(const DecoderOptions *options, Error *error) {
    Decoder *decoder = g_new(Decoder, 1);
    *decoder = (Decoder){launchers_new(), g_strdup(options->scratch), options->max_unpacked,
                         .timeout = options->timeout};
    g_autoptr(cJSON) request = cJSON_CreateObject();
    ChildJob trial = job_new(decoder, TASK_NOTHING, request, SMALL_THINGS_BYTES);
    g_autoptr(cJSON) reply = child_run(decoder->launchers, &trial, error);
    if (!reply) {
        error_set(error, ERROR_INTERNAL, NULL, "cannot run a confined decoder: %s", error->detail);
        decoder_close(decoder);
        return NULL;
    }
    if (!landlock_is_available())
        log_write(LOG_WARNING, "this system has no Landlock, so the decoder may not open even its "
                               "own memory files, and OpenEXR skies will be refused");
    return decoder;
}

void decoder_close(Decoder *decoder) {
    if (!decoder)
        return;
    launchers_free(decoder->launchers);
    g_free(decoder->scratch);
    g_free(decoder);
}

static bool add_input(ChildFiles *files, int fd, Error *error) {
    for (int i = 0; i < files->input_count; i++)
        if (files->inputs[i] == fd)
            return true;
    if (files->input_count == MAX_CHILD_INPUTS)
        return fail(error, ERROR_INTERNAL, NULL, "a sky lies in too many files");
    files->inputs[files->input_count++] = fd;
    return true;
}

// Runs the job on these files. They are mapped whole, and a reader may copy one to a memory file.
static cJSON *run_on_files(const Decoder *decoder, ChildJob *job, cJSON *request,
                           const UploadFile *files, int count, Error *error) {
    for (int i = 0; i < count; i++) {
        if (!add_input(&job->files, files[i].span.fd, error))
            return NULL;
        job->limits.file_size = MAX(job->limits.file_size, files[i].span.size);
    }
    FileTable table = file_table(&job->files);
    for (int i = 0; i < job->files.input_count; i++)
        job->limits.mappable += table.sizes[i];
    cJSON_AddItemToObject(request, "files", files_to_json(files, count, &table));
    return child_run(decoder->launchers, job, error);
}

static cJSON *request_new(const AssembleOptions *options, const Arrangement *decided) {
    cJSON *request = cJSON_CreateObject();
    cJSON_AddItemToObject(request, "options",
                          options_to_json(options ? options : &(AssembleOptions){0}));
    if (decided)
        cJSON_AddItemToObject(request, "decided", arrangement_to_json(decided));
    return request;
}

static bool read_skies(const cJSON *list, const FileTable *table, const AssembleOptions *options,
                       Survey *survey) {
    int max_face_size = MAX(options->max_face, options->max_panorama / 4 + 1);
    g_autoptr(GArray) skies = g_array_new(false, true, sizeof(FoundSky));
    bool sound = cJSON_GetArraySize(list) > 0;
    for (const cJSON *json = sound ? list->child : NULL; json && sound; json = json->next) {
        g_array_set_size(skies, skies->len + 1);
        FoundSky *sky = &g_array_index(skies, FoundSky, skies->len - 1);
        sound = found_sky_from_json(json, table, max_face_size, sky) &&
                strcmp(skies->len > 1 ? sky[-1].name : "", sky->name) < 0;
    }
    survey->sky_count = (int)skies->len;
    survey->skies = g_array_steal(skies, NULL);
    return sound && found_skies_fit(survey->skies, survey->sky_count, table);
}

bool decoder_survey(Decoder *decoder, const UploadFile *files, int count,
                    const AssembleOptions *options, Survey *survey, Error *error) {
    *survey = (Survey){.unpacked = file_open_scratch(decoder->scratch, error)};
    if (survey->unpacked < 0)
        return false;
    g_autoptr(cJSON) request = request_new(options, NULL);
    cJSON_AddNumberToObject(request, "max_unpacked", (double)decoder->max_unpacked);
    ChildJob job = job_new(decoder, TASK_SURVEY, request, SURVEY_BYTES);
    job.files.output = survey->unpacked;
    job.limits.file_size = decoder->max_unpacked;
    job.limits.mappable = decoder->max_unpacked;
    g_autoptr(cJSON) reply = run_on_files(decoder, &job, request, files, count, error);
    FileTable table = file_table(&job.files);
    if (reply && (read_skies(json_get(reply, "skies"), &table, options, survey) ||
                  child_fail_garbled(error)))
        return true;
    file_close(&survey->unpacked);
    survey_free(survey);
    return false;
}

void survey_free(Survey *survey) {
    if (!survey->skies)
        return;
    for (int i = 0; i < survey->sky_count; i++)
        found_sky_clear(&survey->skies[i]);
    g_free(survey->skies);
    file_close(&survey->unpacked);
    *survey = (Survey){.unpacked = -1};
}

bool decoder_plan(Decoder *decoder, FoundSky *sky, const Arrangement *decided, Error *error) {
    g_autoptr(cJSON) request = request_new(NULL, decided);
    ChildJob job = job_new(decoder, TASK_PLAN, request, SURVEY_BYTES);
    g_autoptr(cJSON) reply =
        run_on_files(decoder, &job, request, sky->files, sky->file_count, error);
    if (!reply)
        return false;
    sky->usable = plan_from_json(json_get(reply, "plan"), decided->face_size, &sky->plan) &&
                  sky->plan.face_size == decided->face_size && sky->plan.hdr == decided->hdr;
    return sky->usable || child_fail_garbled(error);
}

size_t decoder_peak_bytes(const SkyPlan *plan) {
    return chain_bytes(plan->face_size) + plan->working_bytes + SMALL_THINGS_BYTES +
           (plan->needs_blocks ? MESA_BYTES : 0);
}

static bool read_prepared(const cJSON *reply, const FoundSky *sky, PreparedSky *prepared) {
    Arrangement *arrangement = &prepared->arrangement;
    return arrangement_from_json(json_get(reply, "arrangement"), sky->file_count, arrangement) &&
           arrangement->face_size == sky->plan.face_size && arrangement->hdr == sky->plan.hdr &&
           findings_from_json(reply, &prepared->findings) &&
           look_from_json(json_get(reply, "look"), &prepared->look);
}

bool decoder_prepare(Decoder *decoder, const FoundSky *sky, const AssembleOptions *options,
                     const Arrangement *decided, PreparedSky *prepared, Error *error) {
    *prepared = (PreparedSky){.chain = chain_file_new(sky->plan.face_size, error)};
    if (prepared->chain < 0)
        return false;
    g_autoptr(cJSON) request = request_new(options, decided);
    ChildJob job = job_new(decoder, sky->plan.needs_blocks ? TASK_PREPARE_BLOCKS : TASK_PREPARE,
                           request, decoder_peak_bytes(&sky->plan));
    job.files.output = prepared->chain;
    job.spare_processor = clock_now() < decoder->spare_until;
    decoder->preparing++;
    g_autoptr(cJSON) reply =
        run_on_files(decoder, &job, request, sky->files, sky->file_count, error);
    decoder->preparing--;
    if (reply && (read_prepared(reply, sky, prepared) || child_fail_garbled(error)) &&
        chain_file_seal(prepared->chain, error))
        return true;
    file_close(&prepared->chain);
    return false;
}

void decoder_give_way(Decoder *decoder) {
    if (decoder->preparing > 0)
        decoder->spare_until = clock_now() + SPARING_SECONDS;
}
