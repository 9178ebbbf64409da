// From a request's body to the skies in it.
#pragma once

#include "api/call.h"

typedef struct {
    AssembleOptions options;
    bool has_material; // from the form's `material` part, which outranks any material.json
    Material material;
    Survey survey;
} Upload;

// The query of every upload, and of those that must come to one sky.
extern const Field assemble_fields[], select_fields[];

// Finds the skies in the body. On success, the caller frees upload->survey.
bool upload_read(Call *call, Upload *upload, Error *error);

// The only sky, or the one that `select` names.
const FoundSky *upload_select(Call *call, const Upload *upload, Error *error);

// Decodes one of its skies. On success, the caller frees it with new_sky_free().
bool upload_prepare(Call *call, const Upload *upload, const FoundSky *found, NewSky *sky,
                    Error *error);

// Decodes one of its skies and stores it under `id`.
bool upload_store(Call *call, const Upload *upload, const FoundSky *found, const char *id,
                  Record *record, bool *replaced, Error *error);

// Reads a material's JSON, and checks its size and its effect.
bool material_read(const Api *api, Span text, Material *material, Error *error);
