// Files, options and plans as the daemon and its children tell them to each other. The readers
// check every value, since a child may be under a stranger's control.
#pragma once

#include "decoder/child.h"
#include "decoder/decoder.h"

// The descriptors of a job, numbered alike in both processes: the inputs, and then the output.
typedef struct {
    int fds[MAX_CHILD_INPUTS + 1];
    size_t sizes[MAX_CHILD_INPUTS + 1];
    int count;
} FileTable;

// With each file's size as it is now.
FileTable file_table(const ChildFiles *files);

// The number of a descriptor, which must be in the table.
int file_table_find(const FileTable *table, int fd);

cJSON *files_to_json(const UploadFile *files, int count, const FileTable *table);
// Sets sky->files and sky->file_count, for found_sky_clear() even if it fails.
bool files_from_json(const cJSON *json, const FileTable *table, FoundSky *sky);

cJSON *options_to_json(const AssembleOptions *options);
bool options_from_json(const cJSON *json, AssembleOptions *options);

cJSON *plan_to_json(const SkyPlan *plan);
bool plan_from_json(const cJSON *json, int max_face_size, SkyPlan *plan);

cJSON *found_sky_to_json(const FoundSky *sky, const FileTable *table);
// `sky` starts as zeros, and is for found_sky_clear() even if this fails.
bool found_sky_from_json(const cJSON *json, const FileTable *table, int max_face_size,
                         FoundSky *sky);
// Whether their pictures come to no more than the files hold. Each is stored, so a child that named
// one many times over could fill the store.
bool found_skies_fit(const FoundSky *skies, int count, const FileTable *table);
void found_sky_clear(FoundSky *sky);
