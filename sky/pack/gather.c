// Finds the sets of faces in one folder. Each pass takes the sets that it is sure of, and leaves
// the other files to the next: whole sets by name, then by size, then partial sets, then singles.
#include <string.h>

#include "sky/pack/stages.h"

typedef struct {
    const GPtrArray *items;
    const AssembleOptions *options;
    GPtrArray *candidates;
} Folder;

typedef struct {
    guint pictures, squares, broken;
} Tally;

static Tally tally(const GPtrArray *items) {
    Tally sum = {0};
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        sum.pictures += item->kind == ITEM_PICTURE;
        sum.broken += item->kind == ITEM_BROKEN;
        sum.squares += item_is_square(item);
    }
    return sum;
}

static Candidate *add_candidate(const Folder *folder, const GPtrArray *items, const char *stem) {
    Candidate *candidate = candidate_new(items, stem, folder->options);
    g_ptr_array_add(folder->candidates, candidate);
    return candidate;
}

static char *stem_key(const Item *item) {
    if (!item->face.stem)
        return NULL;
    g_autofree char *stem = g_ascii_strdown(item->face.stem, -1);
    return g_strconcat(item->face.naming == NAMING_NUMBER ? "#" : "=", stem, NULL);
}

static char *stem_and_format_key(const Item *item) {
    g_autofree char *stem = item->kind == ITEM_OTHER ? NULL : stem_key(item);
    return stem ? g_strconcat(stem, "/", item->extension, NULL) : NULL;
}

static char *title_key(const Item *item) {
    return g_ascii_strdown(item->title, -1);
}

// Of files that differ only in their extension, the best. Two of one name are a fault to report.
static GPtrArray *best_formats(const GPtrArray *group) {
    GPtrArray *set = g_ptr_array_new();
    g_autoptr(GPtrArray) titles = items_group(group, title_key);
    for (guint t = 0; t < titles->len; t++) {
        const GPtrArray *copies = titles->pdata[t];
        const Item *best = copies->pdata[0];
        for (guint i = 1; i < copies->len; i++)
            if (item_compare_quality(copies->pdata[i], best) > 0)
                best = copies->pdata[i];
        for (guint i = 0; i < copies->len; i++)
            if (g_str_equal(((const Item *)copies->pdata[i])->extension, best->extension))
                g_ptr_array_add(set, copies->pdata[i]);
    }
    return set;
}

// A file that is no picture stays in a set only in place of a face, so that the refusal names it.
static void drop_strays(GPtrArray *set) {
    Tally sum = tally(set);
    for (guint i = set->len; i-- > 0;) {
        const Item *item = set->pdata[i];
        if ((sum.squares == FACE_COUNT && !item_is_square(item)) ||
            (sum.pictures + sum.broken >= FACE_COUNT && item->kind == ITEM_OTHER))
            g_ptr_array_remove_index_fast(set, i);
    }
}

// "sky_1" to "sky_6" are as often six panoramas, and "city_north" and "city_south" two.
static bool seems_faces(const GPtrArray *set, const FaceName *name) {
    Tally sum = tally(set);
    if (name->naming == NAMING_NUMBER)
        return 2 * (sum.squares + sum.broken) > set->len;
    bool nearly_whole = sum.pictures + sum.broken >= FACE_COUNT - 1;
    return nearly_whole || sum.squares > 0 || (name->plain && sum.pictures == 0 && sum.broken > 0);
}

static void take_named_sets(const Folder *folder, ItemKey *key, guint least) {
    g_autoptr(GPtrArray) groups = items_group(folder->items, key);
    for (guint g = 0; g < groups->len; g++) {
        const GPtrArray *group = groups->pdata[g];
        const FaceName *name = &((const Item *)group->pdata[0])->face;
        bool numbered = name->naming == NAMING_NUMBER;
        g_autoptr(GPtrArray) set = best_formats(group);
        drop_strays(set);
        if (set->len < least || !seems_faces(set, name))
            continue;
        add_candidate(folder, set, name->stem)->doubtful = set->len < (numbered ? 4 : 3);
        for (guint i = 0; i < group->len; i++) {
            Item *item = group->pdata[i];
            item->taken |= item->kind == ITEM_OTHER || item_is_square(item);
        }
    }
}

static char *size_key(const Item *item) {
    return item_is_square(item) && !item->preview_named ? g_strdup_printf("%d", item->info.width)
                                                        : NULL;
}

static char *size_and_format_key(const Item *item) {
    g_autofree char *size = size_key(item);
    return size ? g_strconcat(size, "/", item->extension, NULL) : NULL;
}

static char *plainly_named_key(const Item *item) {
    return item->face.plain && item->kind != ITEM_OTHER ? g_strdup("") : NULL;
}

// The start that all titles share, up to the end of a word.
static char *shared_start(const GPtrArray *items) {
    const char *first = ((const Item *)items->pdata[0])->title;
    size_t length = strlen(first);
    for (guint i = 1; i < items->len; i++)
        while (strncmp(first, ((const Item *)items->pdata[i])->title, length) != 0)
            length--;
    g_autofree char *start = g_strndup(first, length);
    const char *end;
    g_utf8_validate(start, -1, &end);
    while (end > start && strchr(" _-.(", end[-1]))
        end--;
    return g_strndup(start, end - start);
}

// Six files that belong together, though their names share no stem or say nothing.
static void take_sixes(const Folder *folder, ItemKey *key) {
    g_autoptr(GPtrArray) groups = items_group(folder->items, key);
    for (guint g = 0; g < groups->len; g++) {
        const GPtrArray *group = groups->pdata[g];
        if (group->len == FACE_COUNT && tally(group).squares >= 2) {
            g_autofree char *stem = shared_start(group);
            add_candidate(folder, group, stem);
        }
    }
}

static void take_singles(const Folder *folder) {
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_set_size(one, 1);
    for (guint i = 0; i < folder->items->len; i++) {
        const Item *item = one->pdata[0] = folder->items->pdata[i];
        if (item->taken || item->kind == ITEM_OTHER)
            continue;
        Candidate *single = add_candidate(folder, one, item->title);
        single->doubtful = !single->sky.usable && item->kind == ITEM_PICTURE &&
                           single->sky.error.code != ERROR_TOO_LARGE;
    }
}

void gather_folder(const GPtrArray *items, const AssembleOptions *options, GPtrArray *candidates) {
    Folder folder = {items, options, candidates};
    take_named_sets(&folder, stem_and_format_key, FACE_COUNT);
    take_named_sets(&folder, stem_key, FACE_COUNT);
    take_sixes(&folder, size_and_format_key);
    take_sixes(&folder, size_key);
    take_sixes(&folder, plainly_named_key);
    take_named_sets(&folder, stem_key, 2);
    take_singles(&folder);
}
