// Everything that reads a stranger's pictures or zips runs in a confined child process, behind this
// interface. The child gets descriptors and nothing else, and all that it sends back is checked.
// Its crash, hang or lack of memory is one request's `bad_image` or `too_large`.
// Thread-safe; each call waits for its child.
#pragma once

#include "base/files.h"
#include "sky/assemble.h"
#include "sky/look.h"

// A file of an upload: a part of the request, a member of a zip, or a stored original.
typedef struct {
    char *field; // the form field that it came in, or ""
    char *name;  // valid UTF-8, or ""; for a zip's member, its path there
    Span span;
} UploadFile;

// One sky among an upload's files.
typedef struct {
    char *name;        // what `select` calls it; unique in its survey, and "" only if it is alone
    UploadFile *files; // its pictures, which the arrangement's indices count
    int file_count;
    Span material; // a material.json that goes with it; its size is 0 if there is none
    bool usable;   // if so, `plan` is set; if not, `error` says why
    SkyPlan plan;
    Error error;
} FoundSky;

typedef struct {
    FoundSky *skies; // at least one, by name
    int sky_count;
    int unpacked; // the scratch file that holds the members of zips
} Survey;

typedef struct {
    int chain; // a memory file that holds every level (sky/levels.h); the caller closes it
    Arrangement arrangement;
    Findings findings;
    Look look;
} PreparedSky;

typedef struct {
    const char *scratch; // a directory to unpack into
    size_t max_unpacked; // bytes, over all of an upload's zips
    int timeout;         // seconds that one child may take
} DecoderOptions;

typedef struct Decoder Decoder;

// The child is this same program: main() calls this first, and it returns unless this is one.
void decoder_run_if_child(int argc, char **argv);

// Fails if the system cannot confine a child. Accepts NULL to close.
Decoder *decoder_open(const DecoderOptions *options, Error *error);
void decoder_close(Decoder *decoder);

// Unpacks the zips among `files`, passes over what is no part of a sky (readmes, previews, Finder's
// litter), and sorts the rest into skies, reading headers only. All of `files` lie in one
// descriptor, which must stay open as long as the survey does. Fails if there is no sky at all.
bool decoder_survey(Decoder *decoder, const UploadFile *files, int count,
                    const AssembleOptions *options, Survey *survey, Error *error);
// Accepts one that is all zeros, or that failed.
void survey_free(Survey *survey);

// Finds again a stored sky, whose files are its pictures and nothing else: fills in sky->plan.
bool decoder_plan(Decoder *decoder, FoundSky *sky, const Arrangement *decided, Error *error);

// The most memory that decoder_prepare() takes, the chain included. The child is held to it.
size_t decoder_peak_bytes(const SkyPlan *plan);

// Decodes, arranges and studies a usable sky, and builds its levels. `decided` is as in SkySource.
bool decoder_prepare(Decoder *decoder, const FoundSky *sky, const AssembleOptions *options,
                     const Arrangement *decided, PreparedSky *prepared, Error *error);

// Says that urgent work is starting. If that is beside a sky being prepared, the skies of the next
// few seconds each leave a processor free: a low priority alone can cost the work a scheduler tick.
void decoder_give_way(Decoder *decoder);
