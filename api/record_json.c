#include "api/call.h"

#include "sky/material_fields.h"

static cJSON *faces_to_json(const Record *record) {
    cJSON *faces = cJSON_CreateObject();
    for (Face face = 0; face < FACE_COUNT; face++) {
        const Placement *placement = &record->arrangement.faces[face];
        cJSON *json = cJSON_AddObjectToObject(faces, face_name(face));
        if (placement->file >= 0 && placement->file < record->file_count)
            json_add_text(json, "file", record->files[placement->file].name);
        else
            cJSON_AddNullToObject(json, "file");
        cJSON_AddNumberToObject(json, "turn", placement->turn);
        cJSON_AddBoolToObject(json, "flip", placement->flip);
    }
    return faces;
}

static void add_look(cJSON *json, const Look *look) {
    cJSON *best = cJSON_AddObjectToObject(json, "best_view");
    cJSON_AddNumberToObject(best, "yaw", look->yaw);
    cJSON_AddNumberToObject(best, "pitch", look->pitch);
    g_autofree char *color = g_strdup_printf("#%06x", look->average);
    json_add_text(json, "average_color", color);
}

cJSON *record_to_json(const Record *record) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "id", record->id);
    json_add_text(json, "version", record->version.hex);
    json_add_text(json, "created", record->created);
    if (record->builtin)
        cJSON_AddTrueToObject(json, "builtin");
    cJSON_AddNumberToObject(json, "face_size", record->arrangement.face_size);
    cJSON_AddBoolToObject(json, "hdr", record->arrangement.hdr);
    json_add_text(json, "layout", layout_names[record->arrangement.layout]);
    cJSON_AddItemToObject(json, "material", material_to_json(&record->material));
    cJSON_AddItemToObject(json, "files", record_files_to_json(record));
    g_autofree char *url = g_strdup_printf("/render?id=%s&v=%s", record->id, record->version.hex);
    json_add_text(json, "render_url", url);
    cJSON_AddItemToObject(json, "faces", faces_to_json(record));
    findings_add_to_json(&record->findings, json);
    add_look(json, &record->look);
    return json;
}
