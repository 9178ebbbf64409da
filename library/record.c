#include "library/record.h"

#include <string.h>

#include "sky/material_fields.h"

enum { RECORD_FORMAT = 1, VERSION_DIGITS = 16 };

bool id_check(const char *id, const char *field, Error *error) {
    size_t length = strspn(id, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-");
    return (length > 0 && length <= MAX_ID_BYTES && !id[length] && *id != '.') ||
           fail(error, ERROR_BAD_PARAMETER, field,
                "%s must be 1 to %d letters, digits, '.', '_' or '-', and not start with '.'; "
                "it is \"%.200s\"",
                field, MAX_ID_BYTES, id);
}

// The hash of some text followed by a JSON value, which this frees.
static Digest hash_with_json(const char *text, cJSON *json) {
    g_autofree char *printed = json_print(json);
    g_autofree char *both = g_strconcat(text, printed, NULL);
    cJSON_Delete(json);
    return digest_sha256(bytes_of_text(both));
}

void record_seal(Record *record) {
    g_autoptr(GString) source = g_string_new(NULL);
    if (record->builtin)
        g_string_printf(source, "%s %d", record->builtin->id, record->builtin->revision);
    for (int i = 0; i < record->file_count; i++)
        g_string_append(source, record->files[i].sha256.hex);
    record->content = hash_with_json(source->str, arrangement_to_json(&record->arrangement));
    record->version = digest_shorten(
        hash_with_json(record->content.hex, material_to_json(&record->material)), VERSION_DIGITS);
}

cJSON *record_files_to_json(const Record *record) {
    cJSON *files = cJSON_CreateArray();
    for (int i = 0; i < record->file_count; i++) {
        cJSON *file = cJSON_CreateObject();
        json_add_text(file, "name", record->files[i].name);
        cJSON_AddNumberToObject(file, "bytes", (double)record->files[i].bytes);
        json_add_text(file, "sha256", record->files[i].sha256.hex);
        cJSON_AddItemToArray(files, file);
    }
    return files;
}

char *record_serialize(const Record *record) {
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", RECORD_FORMAT);
    json_add_text(json, "created", record->created);
    json_add_text(json, "batch", record->batch.hex);
    json_add_text(json, "content", record->content.hex);
    json_add_text(json, "version", record->version.hex);
    cJSON_AddItemToObject(json, "files", record_files_to_json(record));
    cJSON_AddItemToObject(json, "arrangement", arrangement_to_json(&record->arrangement));
    findings_add_to_json(&record->findings, json);
    cJSON_AddItemToObject(json, "look", look_to_json(&record->look));
    cJSON_AddItemToObject(json, "material", material_to_json(&record->material));
    return json_print(json);
}

static bool read_text(const cJSON *json, const char *key, char *into, size_t size) {
    const char *text = json_get_text(json, key);
    return text && *text && g_strlcpy(into, text, size) < size;
}

// Hashes become parts of paths, so nothing but their digits may pass.
static bool read_digest(const cJSON *json, const char *key, Digest *digest) {
    return read_text(json, key, digest->hex, sizeof digest->hex) &&
           !digest->hex[strspn(digest->hex, "0123456789abcdef")];
}

static bool read_files(const cJSON *list, Record *record) {
    for (const cJSON *json = list ? list->child : NULL; json; json = json->next) {
        if (record->file_count == FACE_COUNT)
            return false;
        RecordFile *file = &record->files[record->file_count++];
        double bytes;
        if (!read_text(json, "name", file->name, sizeof file->name) ||
            !read_digest(json, "sha256", &file->sha256) ||
            !json_get_number(json, "bytes", 0, 1e15, &bytes))
            return false;
        file->bytes = (size_t)bytes;
    }
    return record->file_count > 0;
}

bool record_parse(const char *id, Bytes text, Record *record, Error *error) {
    // Plain cJSON: this is on every picture's path, we wrote the text, and each value is checked.
    g_autoptr(cJSON) json = cJSON_ParseWithLength((const char *)text.data, text.size);
    *record = (Record){0};
    g_strlcpy(record->id, id, sizeof record->id);
    int format = 0;
    if (json_get_int(json, "format", 1, G_MAXINT, &format) && format > RECORD_FORMAT)
        return fail(error, ERROR_INTERNAL, NULL,
                    "the record of %s has format %d, which takes a later release", id, format);
    bool whole = format == RECORD_FORMAT &&
                 read_text(json, "created", record->created, sizeof record->created) &&
                 read_digest(json, "batch", &record->batch) &&
                 read_digest(json, "content", &record->content) &&
                 read_digest(json, "version", &record->version) &&
                 read_files(json_get(json, "files"), record) &&
                 arrangement_from_json(json_get(json, "arrangement"), record->file_count,
                                       &record->arrangement) &&
                 findings_from_json(json, &record->findings) &&
                 look_from_json(json_get(json, "look"), &record->look) &&
                 material_from_json(json_get(json, "material"), &record->material, error);
    return whole || fail(error, ERROR_INTERNAL, NULL,
                         "the record of %s is damaged; restore it, or upload the sky again", id);
}
