// The child's side of decoder.h. The process ends after one task, which unmaps all that it mapped.
#include "decoder/tasks.h"

#include "decoder/chain_file.h"
#include "decoder/unzip.h"
#include "decoder/wire.h"
#include "renderer/blocks.h"
#include "sky/levels.h"
#include "sky/names.h"
#include "sky/pack.h"

typedef struct {
    FileTable table;
    Bytes mapped[MAX_CHILD_INPUTS + 1]; // the files of the table, whole
    FoundSky given;                     // only its files are set
    SkyFile *pictures;                  // the same, once read_and_plan() has mapped them
    AssembleOptions options;
    Arrangement decided;
    bool is_decided;
} Request;

static void request_clear(Request *request) {
    found_sky_clear(&request->given);
    g_free(request->pictures);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool map_file(Request *request, int file, Error *error) {
    Span whole = {request->table.fds[file], 0, request->table.sizes[file]};
    return span_map(whole, &request->mapped[file], error);
}

static bool read_request(const cJSON *json, const ChildFiles *files, Request *request,
                         Error *error) {
    request->table = file_table(files);
    const cJSON *decided = json_get(json, "decided");
    request->is_decided = decided != NULL;
    if (!files_from_json(json_get(json, "files"), &request->table, &request->given) ||
        !options_from_json(json_get(json, "options"), &request->options) ||
        (decided && !arrangement_from_json(decided, request->given.file_count, &request->decided)))
        return fail(error, ERROR_INTERNAL, NULL, "a sky's files are not as the decoder was told");
    for (int i = 0; i < files->input_count; i++)
        if (!map_file(request, i, error))
            return false;
    return true;
}

static SkyFile sky_file(const Request *request, const UploadFile *file) {
    const uint8_t *start = request->mapped[file_table_find(&request->table, file->span.fd)].data;
    return (SkyFile){file->field, file->name, {start + file->span.offset, file->span.size}};
}

static bool do_nothing(const cJSON *json G_GNUC_UNUSED, const ChildFiles *files G_GNUC_UNUSED,
                       cJSON *reply G_GNUC_UNUSED, Error *error G_GNUC_UNUSED) {
    return true;
}

static bool is_zip_to_open(SkyFile file, bool alone) {
    return bytes_are_zip(file.bytes) && !face_of_field(file.field, &(Face){0}) &&
           !pack_is_litter(file.name) &&
           (alone || name_is_zip(file.name) || !strchr(file.name, '.'));
}

// Puts the upload's files in `all`, each zip replaced by its members, and their faults in `faults`.
static bool unpack(const Request *request, Unzipper *unzipper, GArray *all, GPtrArray *faults,
                   Error *error) {
    int zip_count = 0;
    bool alone = request->given.file_count == 1;
    for (int i = 0; i < request->given.file_count; i++)
        zip_count += is_zip_to_open(sky_file(request, &request->given.files[i]), alone);
    for (int i = 0; i < request->given.file_count; i++) {
        SkyFile file = sky_file(request, &request->given.files[i]);
        if (!is_zip_to_open(file, alone)) {
            g_array_append_val(all, request->given.files[i]);
            g_ptr_array_add(faults, NULL);
        } else if (!unzip(unzipper, file.bytes, file.name, zip_count > 1, error)) {
            return false;
        }
    }
    for (guint i = 0; i < unzipper->members->len; i++) {
        const Member *member = &g_array_index(unzipper->members, Member, i);
        g_array_append_vals(all, &(UploadFile){"", member->path, member->span}, 1);
        g_ptr_array_add(faults, member->fault);
    }
    return true;
}

static cJSON *describe_sky(const PackSky *sky, const UploadFile *all, const FileTable *table) {
    g_autofree UploadFile *files = g_new(UploadFile, sky->file_count);
    for (int i = 0; i < sky->file_count; i++)
        files[i] = all[sky->files[i]];
    Span material = sky->material < 0 ? (Span){0} : all[sky->material].span;
    FoundSky found = {sky->name,   files,     sky->file_count, material,
                      sky->usable, sky->plan, sky->error};
    return found_sky_to_json(&found, table);
}

static bool sort_into_skies(const Request *request, const UploadFile *all, const GPtrArray *faults,
                            cJSON *reply, Error *error) {
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(PackFile));
    for (guint i = 0; i < faults->len; i++) {
        PackFile file = {sky_file(request, &all[i]), faults->pdata[i]};
        g_array_append_val(files, file);
    }
    g_autoptr(GArray) skies =
        pack_sort((const void *)files->data, (int)files->len, &request->options, error);
    if (!skies)
        return false;
    cJSON *list = cJSON_AddArrayToObject(reply, "skies");
    for (guint i = 0; i < skies->len; i++)
        cJSON_AddItemToArray(list,
                             describe_sky(&g_array_index(skies, PackSky, i), all, &request->table));
    return true;
}

static bool survey(const cJSON *json, const ChildFiles *files, cJSON *reply, Error *error) {
    g_auto(Request) request = {0};
    if (!read_request(json, files, &request, error))
        return false;
    g_autoptr(GArray) members = members_new();
    Unzipper unzipper = {.scratch = files->output,
                         .max_bytes = (size_t)cJSON_GetNumberValue(json_get(json, "max_unpacked")),
                         .members = members};
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(UploadFile));
    g_autoptr(GPtrArray) faults = g_ptr_array_new();
    if (!unpack(&request, &unzipper, all, faults, error))
        return false;
    request.table = file_table(files);
    return map_file(&request, files->input_count, error) &&
           sort_into_skies(&request, (const void *)all->data, faults, reply, error);
}

// For a request whose files are one sky's pictures.
static bool read_and_plan(const cJSON *json, const ChildFiles *files, Request *request,
                          SkySource *source, SkyPlan *planned, Error *error) {
    if (!read_request(json, files, request, error))
        return false;
    int count = request->given.file_count;
    request->pictures = g_new(SkyFile, count);
    for (int i = 0; i < count; i++)
        request->pictures[i] = sky_file(request, &request->given.files[i]);
    *source = (SkySource){request->pictures, count, request->options,
                          request->is_decided ? &request->decided : NULL};
    return sky_plan(source, planned, error);
}

static bool plan(const cJSON *json, const ChildFiles *files, cJSON *reply, Error *error) {
    g_auto(Request) request = {0};
    SkyPlan planned;
    if (!read_and_plan(json, files, &request, &(SkySource){0}, &planned, error))
        return false;
    cJSON_AddItemToObject(reply, "plan", plan_to_json(&planned));
    return true;
}

// OpenEXR's library opens files only by name. Refused that, it would call a sound file damaged.
static bool refuse_openexr(const SkySource *source, Error *error) {
    for (const SkyFile *file = source->files; file < source->files + source->file_count; file++) {
        ImageInfo info;
        if (!image_read_info(file->bytes, &info, error))
            return false;
        if (g_str_equal(info.format, "OpenEXR"))
            return fail(error, ERROR_UNSUPPORTED_FORMAT, file->name,
                        "OpenEXR can be read safely only on a system with Landlock, and not beside "
                        "block-compressed faces; save the sky as Radiance (.hdr)");
    }
    return true;
}

static bool prepare(const cJSON *json, const ChildFiles *files, cJSON *reply, Error *error) {
    g_auto(Request) request = {0};
    SkySource source;
    SkyPlan planned;
    if (!read_and_plan(json, files, &request, &source, &planned, error))
        return false;
    Cube top = {.size = planned.face_size, .hdr = planned.hdr};
    if (chain_bytes(top.size) != request.table.sizes[files->input_count])
        return child_fail_garbled(error);
    PreparedSky sky = {0};
    if ((!files->may_reopen && !refuse_openexr(&source, error)) ||
        !chain_file_map(files->output, &top, error) ||
        !sky_assemble(&source, planned.needs_blocks ? blocks_decode : NULL, &top, &sky.arrangement,
                      &sky.findings, error) ||
        !chain_build(&top, error) || !look_find(&top, &sky.look, error))
        return false;
    cJSON_AddItemToObject(reply, "arrangement", arrangement_to_json(&sky.arrangement));
    findings_add_to_json(&sky.findings, reply);
    cJSON_AddItemToObject(reply, "look", look_to_json(&sky.look));
    return true;
}

const ChildTask decoder_tasks[] = {
    [TASK_NOTHING] = {.run = do_nothing},
    [TASK_SURVEY] = {.run = survey},
    [TASK_PLAN] = {.run = plan},
    [TASK_PREPARE] = {.reopens = true, .run = prepare},
    [TASK_PREPARE_BLOCKS] = {.load = blocks_start, .run = prepare},
};
