// The stages of pack_sort(): files become items, each folder's items are gathered into candidates,
// previews and lesser copies are dropped, and what is left is named.
#pragma once

#include "sky/names.h"
#include "sky/pack.h"

typedef enum {
    ITEM_OTHER,   // was never a picture that we read
    ITEM_BROKEN,  // should be one, by its start or its extension
    ITEM_PICTURE, // `info` is set
} ItemKind;

typedef struct {
    const PackFile *source;
    char *folder;    // with slashes between its parts and none at the ends; "" at the top
    char *title;     // the name without folder or extension
    char *extension; // in lower case
    ItemKind kind;
    ImageInfo info;
    FaceName face;
    bool fielded;       // it came under a face's field
    bool preview_named; // its path calls it a preview, a screenshot, a baked probe or the like
    bool taken;         // by a candidate
} Item;

// Files that may be a sky.
typedef struct {
    GPtrArray *items; // in the pack's order
    char *folder;     // the innermost that holds them all
    char *stem;
    bool doubtful; // so few faces, or so odd a picture, that it may never have been meant as a sky
    Likeness likeness;
    PackSky sky;
} Candidate;

// An Item for each file that is not litter, in order. The array owns them.
GPtrArray *items_read(const PackFile *files, int count);

static inline bool item_is_square(const Item *item) {
    return item->kind == ITEM_PICTURE && item->info.width == item->info.height;
}

// Less oblong than any panorama or strip.
static inline bool item_has_a_cameras_shape(const Item *item) {
    int width = item->info.width, height = item->info.height;
    return 4 * MAX(width, height) < 7 * MIN(width, height);
}

// Orders two copies of one picture: positive if `a` is the better.
int item_compare_quality(const Item *a, const Item *b);

// For g_free(); NULL if the item is in no group.
typedef char *ItemKey(const Item *item);

// The items that are not taken, as one array for each key, in order of first appearance.
GPtrArray *items_group(const GPtrArray *items, ItemKey *key);

// The same by folder.
GPtrArray *items_by_folder(const GPtrArray *items);

// The folder that holds this one, in place. False at the top.
bool folder_go_up(char *folder);

// How many bytes two folders' paths share, in whole parts.
size_t folder_shared_length(const char *a, const char *b);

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
