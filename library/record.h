// All that is known about a sky but its texels, and the form in which the store keeps it.
#pragma once

#include "base/digest.h"
#include "sky/arrangement.h"
#include "sky/builtin.h"
#include "sky/look.h"

enum { MAX_ID_BYTES = 128, MAX_FILE_NAME_BYTES = 255 };

typedef struct {
    char name[MAX_FILE_NAME_BYTES + 1];
    size_t bytes;
    Digest sha256;
} RecordFile;

typedef struct {
    char id[MAX_ID_BYTES + 1];
    char created[32];
    const Builtin *builtin; // if set, it has no batch and no files
    Digest batch;           // where the store keeps its files
    int file_count;
    RecordFile files[FACE_COUNT];
    Arrangement arrangement;
    Findings findings;
    Look look;
    Material material;
    Digest content; // names the texels, whatever the id
    Digest version; // names the texels and the material
} Record;

// Refuses, as `bad_parameter`, text that is no id. `field` says where it came from.
bool id_check(const char *id, const char *field, Error *error);

// Works out `content` and `version` from the rest.
void record_seal(Record *record);

// The stored form, for g_free().
char *record_serialize(const Record *record);

// Fails as `internal` for a damaged record, or one that a later release wrote.
bool record_parse(const char *id, Bytes text, Record *record, Error *error);

// [{"name", "bytes", "sha256"}]
cJSON *record_files_to_json(const Record *record);
