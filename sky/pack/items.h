// What each file's path and header say about it.
#pragma once

#include "sky/names.h"
#include "sky/pack.h"
#include "sky/pack/paths.h"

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

// What a file's content shows it to be. It fills in `info` for an ITEM_PICTURE.
typedef ItemKind HeaderReader(Bytes file, ImageInfo *info);

// An Item for each file that is not litter, in order. The array owns them. With no `read_header`
// it goes by names alone, and all that are named as pictures are ITEM_BROKEN.
GPtrArray *items_read(const PackFile *files, int count, HeaderReader *read_header);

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
