#include "decoder/wire.h"

#include <sys/stat.h>
#include <unistd.h>

// More than any machine would grant, yet far from overflowing a sum.
#define MAX_WORKING_BYTES 0x1p40

// The daemon must not move a file's position. A confined child may, and cannot stat.
static size_t size_of(int fd) {
    struct stat status;
    off_t size = fstat(fd, &status) == 0 ? status.st_size : lseek(fd, 0, SEEK_END);
    return MAX(size, 0);
}

FileTable file_table(const ChildFiles *files) {
    FileTable table = {.count = files->input_count};
    memcpy(table.fds, files->inputs, sizeof files->inputs);
    if (files->output >= 0)
        table.fds[table.count++] = files->output;
    for (int i = 0; i < table.count; i++)
        table.sizes[i] = size_of(table.fds[i]);
    return table;
}

int file_table_find(const FileTable *table, int fd) {
    int file = 0;
    while (file < table->count - 1 && table->fds[file] != fd)
        file++;
    return file;
}

static bool get_size(const cJSON *json, const char *key, double max, size_t *size) {
    double number;
    if (!json_get_number(json, key, 0, max, &number))
        return false;
    *size = (size_t)number;
    return true;
}

static bool get_flag(const cJSON *json, const char *key) {
    return cJSON_IsTrue(json_get(json, key));
}

static cJSON *span_to_json(Span span, const FileTable *table) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "file", file_table_find(table, span.fd));
    cJSON_AddNumberToObject(json, "offset", (double)span.offset);
    cJSON_AddNumberToObject(json, "size", (double)span.size);
    return json;
}

static bool span_from_json(const cJSON *json, const FileTable *table, Span *span) {
    int file;
    size_t offset, size;
    if (!json_get_int(json, "file", 0, table->count - 1, &file) ||
        !get_size(json, "offset", (double)table->sizes[file], &offset) ||
        !get_size(json, "size", (double)(table->sizes[file] - offset), &size))
        return false;
    *span = (Span){table->fds[file], (off_t)offset, size};
    return true;
}

cJSON *files_to_json(const UploadFile *files, int count, const FileTable *table) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++) {
        cJSON *json = span_to_json(files[i].span, table);
        json_add_text(json, "field", files[i].field);
        json_add_text(json, "name", files[i].name);
        cJSON_AddItemToArray(array, json);
    }
    return array;
}

bool files_from_json(const cJSON *json, const FileTable *table, FoundSky *sky) {
    sky->files = g_new0(UploadFile, cJSON_GetArraySize(json));
    sky->file_count = 0;
    const cJSON *each;
    cJSON_ArrayForEach (each, json) {
        UploadFile *file = &sky->files[sky->file_count++];
        file->field = g_strdup(json_get_text(each, "field"));
        file->name = g_strdup(json_get_text(each, "name"));
        if (!file->field || !file->name || !span_from_json(each, table, &file->span))
            return false;
    }
    return true;
}

cJSON *options_to_json(const AssembleOptions *options) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "layout", options->layout);
    cJSON_AddBoolToObject(json, "by_names", options->arrange == ARRANGE_NAMES);
    cJSON_AddBoolToObject(json, "repair", options->repair);
    cJSON_AddNumberToObject(json, "max_face", options->max_face);
    cJSON_AddNumberToObject(json, "max_panorama", options->max_panorama);
    return json;
}

bool options_from_json(const cJSON *json, AssembleOptions *options) {
    int layout;
    if (!json_get_int(json, "layout", LAYOUT_AUTO, LAYOUT_CUBEMAP, &layout))
        return false;
    options->layout = layout;
    options->arrange = get_flag(json, "by_names") ? ARRANGE_NAMES : ARRANGE_AUTO;
    options->repair = get_flag(json, "repair");
    return json_get_int(json, "max_face", 0, INT_MAX, &options->max_face) &&
           json_get_int(json, "max_panorama", 0, INT_MAX, &options->max_panorama);
}

cJSON *plan_to_json(const SkyPlan *plan) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "face_size", plan->face_size);
    cJSON_AddBoolToObject(json, "hdr", plan->hdr);
    cJSON_AddBoolToObject(json, "needs_blocks", plan->needs_blocks);
    cJSON_AddNumberToObject(json, "working_bytes", (double)plan->working_bytes);
    return json;
}

bool plan_from_json(const cJSON *json, int max_face_size, SkyPlan *plan) {
    plan->hdr = get_flag(json, "hdr");
    plan->needs_blocks = get_flag(json, "needs_blocks");
    return json_get_int(json, "face_size", 1, max_face_size, &plan->face_size) &&
           get_size(json, "working_bytes", MAX_WORKING_BYTES, &plan->working_bytes);
}

cJSON *found_sky_to_json(const FoundSky *sky, const FileTable *table) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", sky->name);
    cJSON_AddItemToObject(json, "files", files_to_json(sky->files, sky->file_count, table));
    if (sky->material.size > 0)
        cJSON_AddItemToObject(json, "material", span_to_json(sky->material, table));
    if (sky->usable)
        cJSON_AddItemToObject(json, "plan", plan_to_json(&sky->plan));
    else
        cJSON_AddItemToObject(json, "error", child_error_to_json(&sky->error));
    return json;
}

bool found_sky_from_json(const cJSON *json, const FileTable *table, int max_face_size,
                         FoundSky *sky) {
    const cJSON *material = json_get(json, "material"), *plan = json_get(json, "plan");
    sky->name = g_strdup(json_get_text(json, "name"));
    sky->material = (Span){.fd = -1};
    sky->usable = plan != NULL;
    if (!sky->name || !files_from_json(json_get(json, "files"), table, sky) ||
        (material && !span_from_json(material, table, &sky->material)))
        return false;
    if (!sky->usable)
        return child_error_from_json(json_get(json, "error"), &sky->error);
    return sky->file_count >= 1 && sky->file_count <= FACE_COUNT &&
           plan_from_json(plan, max_face_size, &sky->plan);
}

bool found_skies_fit(const FoundSky *skies, int count, const FileTable *table) {
    size_t held = 0, claimed = 0;
    for (int i = 0; i < table->count; i++)
        held += table->sizes[i];
    for (const FoundSky *sky = skies; sky < skies + count; sky++)
        for (int i = 0; i < sky->file_count; i++)
            claimed += sky->files[i].span.size;
    return claimed <= held;
}

void found_sky_clear(FoundSky *sky) {
    for (int i = 0; i < sky->file_count; i++) {
        g_free(sky->files[i].field);
        g_free(sky->files[i].name);
    }
    g_free(sky->files);
    g_free(sky->name);
    *sky = (FoundSky){0};
}
