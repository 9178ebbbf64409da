#include "api/upload.h"

#include <string.h>

#include "api/multipart.h"
#include "base/clock.h"
#include "sky/material_fields.h"

const Field assemble_fields[] = {
    {"layout", MEMBER(AssembleOptions, layout), FIELD_CHOICE, "auto",
     .choices = (const char *const[]){"auto", "faces", "equirect", "hcross", "vcross", "strip",
                                      "sheet", NULL},
     .help = "How the faces lie in the files."},
    {"arrange", MEMBER(AssembleOptions, arrange), FIELD_CHOICE, "auto",
     .choices = (const char *const[]){"auto", "names", NULL},
     .help = "auto lets seams overrule names; names takes the faces exactly as named."},
    {"repair", MEMBER(AssembleOptions, repair), FIELD_BOOL, "false",
     .help = "Accept faces of unequal size, half-height sides and a missing down face."},
    {0},
};

typedef struct {
    char name[1024];
} Selection;

const Field select_fields[] = {
    {"select", MEMBER(Selection, name), FIELD_TEXT,
     .help = "Which sky of a zip that holds several, by its exact name."},
    {0},
};

bool material_read(const Api *api, Span span, Material *material, Error *error) {
    if (span.size > api->options.max_material)
        return fail(error, ERROR_TOO_LARGE, "material",
                    "the material is larger than the limit of %zu KiB",
                    api->options.max_material / 1024);
    Bytes text;
    if (!span_map(span, &text, error))
        return false;
    bool parsed = material_parse(text, material, error);
    span_unmap(&text);
    return parsed && renderer_check_material(library_renderer(api->library), material, error);
}

// Other fields of a form are passed over, but these were meant to change the outcome.
static bool check_text_field(const Call *call, const char *name, Error *error) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (material_has_key(name) || spelling_distance(name, "material") <= 2 ||
        g_str_has_prefix(lower, "material[") || g_str_has_prefix(lower, "material."))
        return fail(error, ERROR_BAD_MATERIAL, name,
                    "\"%.200s\" is not a part of an upload; send the material as JSON in a part "
                    "named \"material\"",
                    name);
    if (query_knows(call->route->parameters, lower))
        return fail(error, ERROR_BAD_PARAMETER, name,
                    "%.200s goes in the URL's query, not the form", name);
    if (strcmp(lower, "id") == 0 && call->route->handler == handle_store_sky && !call->id)
        return fail(error, ERROR_BAD_PARAMETER, name,
                    "the id goes in the URL, as /skyboxes/ID, not in the form");
    return true;
}

static bool take_part(Call *call, const FormPart *part, Upload *upload, GArray *files,
                      Error *error) {
    Span span = {call->body.fd, call->body.offset + (off_t)part->offset, part->size};
    if (part->size == 0 && !*part->filename) // what a browser sends for an input left empty
        return true;
    if (g_ascii_strcasecmp(part->field, "material") == 0) {
        if (upload->has_material)
            return fail(error, ERROR_BAD_MATERIAL, "material", "material is given twice; keep one");
        upload->has_material = true;
        return material_read(call->api, span, &upload->material, error);
    }
    UploadFile file = {part->field, part->filename, span};
    g_array_append_val(files, file);
    return (*part->filename && !g_str_has_suffix(part->filename, ".json")) ||
           check_text_field(call, part->field, error);
}

// A body that is no form is one file with no name.
static GArray *split_body(Call *call, Error *error) {
    const char *content_type = call_header(call, "Content-Type");
    if (!multipart_is_form(content_type)) {
        FormPart whole = {"", "", 0, call->body.size};
        return g_array_append_val(g_array_new(false, false, sizeof whole), whole);
    }
    Bytes body;
    if (!span_map(call->body, &body, error))
        return NULL;
    GArray *parts = multipart_split(content_type, body, error);
    span_unmap(&body);
    return parts;
}

bool upload_read(Call *call, Upload *upload, Error *error) {
    const ApiOptions *limits = &call->api->options;
    *upload =
        (Upload){.options = {.max_face = limits->max_face, .max_panorama = limits->max_panorama},
                 .material = material_default()};
    if (!query_read(call->query, assemble_fields, &upload->options, error))
        return false;
    if (call->body.size == 0)
        return fail(error, ERROR_BAD_REQUEST, NULL,
                    "the body is empty; send the faces as a form, or one file as the whole body");
    g_autoptr(GArray) parts = split_body(call, error);
    if (!parts)
        return false;
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(UploadFile));
    for (unsigned i = 0; i < parts->len; i++)
        if (!take_part(call, &g_array_index(parts, FormPart, i), upload, files, error))
            return false;
    double start = clock_now();
    bool surveyed = library_survey(call->api->library, (const UploadFile *)files->data,
                                   (int)files->len, &upload->options, &upload->survey, error);
    call->times.seconds[STAGE_DECODE] += clock_now() - start;
    return surveyed;
}

const FoundSky *upload_select(Call *call, const Upload *upload, Error *error) {
    const Survey *survey = &upload->survey;
    const char *wanted = query_get(call->query, "select");
    for (int i = 0; i < survey->sky_count; i++)
        if (wanted ? strcmp(survey->skies[i].name, wanted) == 0 : survey->sky_count == 1)
            return &survey->skies[i];
    cJSON *names = cJSON_AddArrayToObject(call->problem_extras, "skies");
    for (int i = 0; i < survey->sky_count; i++)
        cJSON_AddItemToArray(names, json_create_text(survey->skies[i].name));
    if (wanted)
        error_set(error, ERROR_BAD_PARAMETER, "select",
                  "the upload has no sky named \"%.200s\"; \"skies\" lists those that it has",
                  wanted);
    else
        error_set(error, ERROR_SEVERAL_SKIES, "select",
                  "the upload holds %d skies; name one of \"skies\" with select=, or send it to "
                  "/packs to store them all",
                  survey->sky_count);
    return NULL;
}

bool upload_prepare(Call *call, const Upload *upload, const FoundSky *found, NewSky *sky,
                    Error *error) {
    if (call->request->abandoned(call->request->connection))
        return fail(error, ERROR_BUSY, NULL, "the client has gone");
    Material material = upload->material;
    if (!upload->has_material && found->material.size > 0 &&
        !material_read(call->api, found->material, &material, error))
        return false;
    double start = clock_now();
    bool prepared =
        library_prepare(call->api->library, found, &upload->options, &material, sky, error);
    call->times.seconds[STAGE_DECODE] += clock_now() - start;
    return prepared;
}

bool upload_store(Call *call, const Upload *upload, const FoundSky *found, const char *id,
                  Record *record, bool *replaced, Error *error) {
    NewSky sky;
    if (!upload_prepare(call, upload, found, &sky, error))
        return false;
    double start = clock_now();
    bool stored = library_commit(call->api->library, id, &sky, replaced, error);
    call->times.seconds[STAGE_STORE] += clock_now() - start;
    *record = sky.record;
    new_sky_free(&sky);
    return stored;
}
