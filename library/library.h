// The skies: taking them in, keeping them, and handing their levels to the renderer. Thread-safe.
// Calls wait on the caller's own thread, so a transfer or a decode never holds a drawing worker.
#pragma once

#include "base/budget.h"
#include "decoder/decoder.h"
#include "library/record.h"
#include "renderer/renderer.h"

typedef struct {
    const char *data;    // a directory for the level cache, and by default the store
    const char *store;   // a directory or s3://bucket/prefix; NULL for the default
    size_t level_bytes;  // the budget of the level cache
    size_t memory_bytes; // the budget that jobs reserve from
    int decoders;        // how many skies may be decoded at once
    DecoderOptions decoder;
    RendererOptions renderer;
} LibraryOptions;

typedef struct Library Library;

// Every level of one sky, in memory.
typedef struct {
    int fd;
    Reservation memory;
} Chain;

// An upload that is ready to be drawn or committed.
typedef struct {
    Record record; // as yet with no id
    Chain chain;
    Span originals[FACE_COUNT]; // borrowed from the survey
} NewSky;

Library *library_open(const LibraryOptions *options, Error *error);
// Accepts NULL.
void library_close(Library *library);

Renderer *library_renderer(const Library *library);
Budget *library_memory(const Library *library);

// Reserves a job's memory. More than there is in all is `too_large`, and a long wait `busy`.
bool library_reserve(Library *library, size_t bytes, Reservation *reservation, Error *error);

// The stored sky, or else the built-in one. Unless `latest`, another replica's change of the last
// second may be missed.
bool library_find(Library *library, const char *id, bool latest, Record *record, Error *error);

// As store_list().
bool library_list(Library *library, const char *after, int limit, GPtrArray *ids, Error *error);

// The caller closes file->fd. `not_found` means that the sky has been replaced or deleted.
bool library_open_file(Library *library, const Record *record, int index, Span *file, Error *error);

// As decoder_survey().
bool library_survey(Library *library, const UploadFile *files, int count,
                    const AssembleOptions *options, Survey *survey, Error *error);

// Decodes a sky of a survey. On success, the caller frees it with new_sky_free().
bool library_prepare(Library *library, const FoundSky *found, const AssembleOptions *options,
                     const Material *material, NewSky *sky, Error *error);
void new_sky_free(NewSky *sky);

// Stores the sky under `id`, atomically, and completes its record. Its chain is then gone.
bool library_commit(Library *library, const char *id, NewSky *sky, bool *replaced, Error *error);

bool library_set_material(Library *library, const char *id, const Material *material,
                          Record *record, Error *error);
bool library_delete(Library *library, const char *id, Error *error);

// Draws the record's sky, filling in drawing->sky. Levels come from `chain` unless that is NULL.
// `not_found` means that the sky has been replaced or deleted, and that no row was sent.
bool library_draw(Library *library, const Record *record, const Chain *chain, Drawing *drawing,
                  DrawTimes *times, Error *error);
