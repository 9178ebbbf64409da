#include "sky/arrangement.h"

#include <math.h>

enum { MAX_TEXELS_A_SIDE = 1 << 20, MAX_FACE_SIZE = 1 << 15 };

const char *const layout_names[] = {"auto",  "faces", "equirect", "hcross", "vcross",
                                    "strip", "sheet", "cubemap",  NULL};

cJSON *arrangement_to_json(const Arrangement *arrangement) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "layout", layout_names[arrangement->layout]);
    cJSON_AddNumberToObject(json, "face_size", arrangement->face_size);
    cJSON_AddBoolToObject(json, "hdr", arrangement->hdr);
    cJSON *faces = cJSON_AddObjectToObject(json, "faces");
    for (Face face = 0; face < FACE_COUNT; face++) {
        const Placement *placement = &arrangement->faces[face];
        cJSON *entry = cJSON_AddObjectToObject(faces, face_name(face));
        cJSON_AddNumberToObject(entry, "file", placement->file);
        cJSON_AddNumberToObject(entry, "x", placement->x);
        cJSON_AddNumberToObject(entry, "y", placement->y);
        cJSON_AddNumberToObject(entry, "width", placement->width);
        cJSON_AddNumberToObject(entry, "height", placement->height);
        cJSON_AddNumberToObject(entry, "turn", placement->turn);
        cJSON_AddBoolToObject(entry, "flip", placement->flip);
    }
    return json;
}

static bool get_bool(const cJSON *object, const char *key, bool *value) {
    *value = cJSON_IsTrue(json_get(object, key));
    return cJSON_IsBool(json_get(object, key));
}

static bool layout_from_name(const char *name, Layout *layout) {
    for (*layout = LAYOUT_FACES; layout_names[*layout]; ++*layout)
        if (g_strcmp0(name, layout_names[*layout]) == 0)
            return true;
    return false;
}

static bool placement_from_json(const cJSON *json, int least_file, int file_count,
                                Placement *placement) {
    if (!json_get_int(json, "file", least_file, file_count - 1, &placement->file))
        return false;
    int least_size = placement->file < 0 ? 0 : 1;
    return json_get_int(json, "x", 0, MAX_TEXELS_A_SIDE, &placement->x) &&
           json_get_int(json, "y", 0, MAX_TEXELS_A_SIDE, &placement->y) &&
           json_get_int(json, "width", least_size, MAX_TEXELS_A_SIDE, &placement->width) &&
           json_get_int(json, "height", least_size, MAX_TEXELS_A_SIDE, &placement->height) &&
           json_get_int(json, "turn", 0, 270, &placement->turn) && placement->turn % 90 == 0 &&
           get_bool(json, "flip", &placement->flip);
}

bool arrangement_from_json(const cJSON *json, int file_count, Arrangement *arrangement) {
    *arrangement = (Arrangement){0};
    if (!layout_from_name(json_get_text(json, "layout"), &arrangement->layout) ||
        !json_get_int(json, "face_size", 1, MAX_FACE_SIZE, &arrangement->face_size) ||
        !get_bool(json, "hdr", &arrangement->hdr))
        return false;
    for (Face face = 0; face < FACE_COUNT; face++) {
        bool may_be_made = face == FACE_DOWN && arrangement->layout == LAYOUT_FACES;
        if (!placement_from_json(json_get(json_get(json, "faces"), face_name(face)),
                                 may_be_made ? -1 : 0, file_count, &arrangement->faces[face]))
            return false;
    }
    return true;
}

void findings_add_to_json(const Findings *findings, cJSON *object) {
    cJSON *corrections = cJSON_AddArrayToObject(object, "corrections");
    for (int i = 0; i < findings->correction_count; i++)
        cJSON_AddItemToArray(corrections, json_create_text(findings->corrections[i]));
    cJSON *seams = cJSON_AddArrayToObject(object, "broken_seams");
    for (int i = 0; i < findings->broken_seam_count; i++) {
        const Face *between = findings->broken_seams[i].between;
        const char *names[] = {face_name(between[0]), face_name(between[1])};
        cJSON *seam = cJSON_CreateObject();
        cJSON_AddItemToObject(seam, "between", cJSON_CreateStringArray(names, 2));
        cJSON_AddNumberToObject(seam, "error", round(findings->broken_seams[i].error * 10) / 10);
        cJSON_AddItemToArray(seams, seam);
    }
}

static bool face_from_json(const cJSON *json, Face *face) {
    for (*face = 0; *face < FACE_COUNT; ++*face)
        if (g_strcmp0(cJSON_GetStringValue(json), face_name(*face)) == 0)
            return true;
    return false;
}

static bool is_array_within(const cJSON *json, size_t most) {
    return cJSON_IsArray(json) && (size_t)cJSON_GetArraySize(json) <= most;
}

bool findings_from_json(const cJSON *object, Findings *findings) {
    *findings = (Findings){0};
    const cJSON *corrections = json_get(object, "corrections"), *item;
    const cJSON *seams = json_get(object, "broken_seams");
    if (!is_array_within(corrections, G_N_ELEMENTS(findings->corrections)) ||
        !is_array_within(seams, G_N_ELEMENTS(findings->broken_seams)))
        return false;
    cJSON_ArrayForEach (item, corrections) {
        size_t room = sizeof findings->corrections[0];
        char *correction = findings->corrections[findings->correction_count++];
        if (!cJSON_IsString(item) || g_strlcpy(correction, item->valuestring, room) >= room)
            return false;
    }
    cJSON_ArrayForEach (item, seams) {
        int i = findings->broken_seam_count++;
        const cJSON *between = json_get(item, "between");
        if (!is_array_within(between, 2) ||
            !face_from_json(cJSON_GetArrayItem(between, 0),
                            &findings->broken_seams[i].between[0]) ||
            !face_from_json(cJSON_GetArrayItem(between, 1),
                            &findings->broken_seams[i].between[1]) ||
            !json_get_number(item, "error", 0, 255, &findings->broken_seams[i].error))
            return false;
    }
    return true;
}
