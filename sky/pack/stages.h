// The stages of pack_sort(): files become items, each folder's items are gathered into candidates,
// previews and lesser copies are dropped, and what is left is named.
#pragma once

#include "sky/pack/items.h"

// Files that may be a sky.
typedef struct {
    GPtrArray *items; // in the pack's order
    char *folder;     // the innermost that holds them all
    char *stem;
    bool doubtful; // so few faces, or so odd a picture, that it may never have been meant as a sky
    Likeness likeness;
    PackSky sky;
} Candidate;

// Takes the items and reads their headers as one sky.
Candidate *candidate_new(const GPtrArray *items, const char *stem, const AssembleOptions *options);
void candidate_free(void *candidate);

static inline const Item *candidate_first(const Candidate *candidate) {
    return candidate->items->pdata[0];
}

// Adds a candidate for each set of faces among one folder's items, and for each other picture.
void gather_folder(const GPtrArray *items, const AssembleOptions *options, GPtrArray *candidates);

// Looks at the texels of small crosses and sheets, and sets their likeness.
void examine_candidates(const GPtrArray *candidates, const AssembleOptions *options);

// The candidates that are skies in their own right, borrowed; perhaps none.
GPtrArray *drop_previews(const GPtrArray *candidates);

// The best copy of each sky, borrowed.
GPtrArray *drop_copies(const GPtrArray *candidates);

// A name's words, in lower case and joined, without those that give this item's format or size.
char *name_without_variant(const char *name, const Item *item);

// Whether a name says no more than this item's format or size, as "PNG" and "4K" do.
bool name_is_only_variant(const char *name, const Item *item);

// Sets each candidate's sky.name.
void name_skies(const GPtrArray *candidates);
