// Sorts the files of an upload into skies, by their names and headers. Sellers ship much else
// beside them, and often one sky several times over. Time is linear in the number of files.
#pragma once

#include <glib.h>

#include "sky/assemble.h"

enum { MAX_PACK_SKIES = 4000 };

typedef struct {
    SkyFile file;       // of a file that is no picture, the first IMAGE_SNIFF_BYTES are enough
    const Error *fault; // why its bytes could not be had, naming it; or NULL
} PackFile;

typedef struct {
    char *name; // unique, and never empty
    int *files; // indices of the pack's files, in their order
    int file_count;
    int material; // the index of its material.json, or -1
    bool usable;  // if so, `plan` is set; if not, `error` says why
    SkyPlan plan;
    Error error;
} PackSky;

// Whether a path is one that a system made and hides, such as Finder's, and need not be read.
bool pack_is_litter(const char *path);

// Whether this is the path of a material, which must be given whole.
bool pack_is_material(const char *path);

// An array of at least one PackSky, sorted by name, for g_array_unref(). NULL if there is no
// picture, or too many skies. Where the pictures make no sky, they are one unusable sky whose error
// says why.
GArray *pack_sort(const PackFile *files, int count, const AssembleOptions *options, Error *error);
