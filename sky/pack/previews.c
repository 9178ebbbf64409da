// Tells skies from the pictures that advertise them. A preview can have a sky's shape, so its name
// and its neighbours decide. Where they cannot, it stays: to be asked which sky is meant is better
// than to lose one.
#include <string.h>

#include "sky/pack/stages.h"

// What is known of a folder from its skies, leaving out those that may be previews.
typedef struct {
    int candidate_count; // of any kind
    bool has_sky;        // in it or below it
    int face_size;       // of the smallest set of faces in it or below it, or 0 if there is none
    GHashTable *stems;   // of the sets in it, in lower case
} Neighbours;

static void neighbours_free(void *pointer) {
    Neighbours *neighbours = pointer;
    g_hash_table_unref(neighbours->stems);
    g_free(neighbours);
}

static Neighbours *neighbours_of(GHashTable *folders, const char *folder) {
    Neighbours *neighbours = g_hash_table_lookup(folders, folder);
    if (!neighbours) {
        neighbours = g_new0(Neighbours, 1);
        neighbours->stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(folders, g_strdup(folder), neighbours);
    }
    return neighbours;
}

static bool is_named_a_preview(const Candidate *candidate) {
    const Item *item = candidate_first(candidate);
    return item->preview_named && (candidate->items->len == 1 || !item->face.plain);
}

static bool is_small_and_lossy(const Candidate *candidate) {
    const ImageInfo *info = &candidate_first(candidate)->info;
    return candidate->items->len == 1 && info->lossy && !info->hdr && !info->cubemap &&
           info->width < 2048;
}

// The shape of a cross or a sheet is a camera's too, but those are seldom small and lossy.
static bool seems_a_snapshot(const Candidate *candidate) {
    const ImageInfo *info = &candidate_first(candidate)->info;
    int longer = MAX(info->width, info->height), shorter = MIN(info->width, info->height);
    return is_small_and_lossy(candidate) && 4 * longer < 7 * shorter;
}

static void note_sky(GHashTable *folders, const Candidate *candidate) {
    int size = candidate->items->len > 1 ? MAX(candidate_first(candidate)->info.width, 1) : 0;
    if (size)
        g_hash_table_add(neighbours_of(folders, candidate->folder)->stems,
                         g_ascii_strdown(candidate->stem, -1));
    g_autofree char *folder = g_strdup(candidate->folder);
    do {
        Neighbours *around = neighbours_of(folders, folder);
        around->has_sky = true;
        if (size && (!around->face_size || size < around->face_size))
            around->face_size = size;
    } while (folder_go_up(folder));
}

// Whether the title starts with a set's stem. An empty stem claims the whole folder.
static bool is_named_after_faces(const Neighbours *beside, const char *title) {
    g_autofree char *start = g_ascii_strdown(title, -1);
    for (size_t length = strlen(start); !g_hash_table_contains(beside->stems, start);) {
        if (length == 0)
            return false;
        do
            start[--length] = '\0';
        while (length > 0 && g_ascii_isalnum(title[length]) && !g_ascii_isupper(title[length]));
    }
    return true;
}

// "Lake.jpg" beside the folder "Lake", or in it.
static bool is_named_after_their_folder(GHashTable *folders, const Item *item) {
    g_autofree char *sibling = g_build_path("/", item->folder, item->title, NULL);
    g_autofree char *own = g_path_get_basename(item->folder);
    const Neighbours *named =
        g_hash_table_lookup(folders, g_str_equal(own, item->title) ? item->folder : sibling);
    return named && named->face_size;
}

// An 8-bit picture near faces shows those faces, unless it has its own name and enough detail.
static bool shows_its_neighbours(GHashTable *folders, const Candidate *candidate) {
    const Item *item = candidate_first(candidate);
    const Neighbours *beside = neighbours_of(folders, candidate->folder);
    if (candidate->items->len > 1 || !beside->face_size || item->info.hdr)
        return false;
    bool coarser = candidate->sky.usable && candidate->sky.plan.face_size < beside->face_size;
    bool among_faces = g_hash_table_size(beside->stems) > 0;
    return is_named_after_faces(beside, item->title) ||
           is_named_after_their_folder(folders, item) ||
           (coarser && (among_faces || is_small_and_lossy(candidate)));
}

static bool is_sky(GHashTable *folders, const Candidate *candidate, int likely_count) {
    const Neighbours *beside = neighbours_of(folders, candidate->folder);
    if (is_named_a_preview(candidate))
        return likely_count == 0 && !candidate->doubtful;
    // In a pack of several, a folder with nothing better is probably a sky gone wrong.
    if (candidate->doubtful)
        return likely_count > 1 && !beside->has_sky && beside->candidate_count == 1;
    if (seems_a_snapshot(candidate))
        return !beside->has_sky;
    return !shows_its_neighbours(folders, candidate);
}

GPtrArray *drop_previews(const GPtrArray *candidates) {
    g_autoptr(GHashTable) folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, neighbours_free);
    int likely_count = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        neighbours_of(folders, candidate->folder)->candidate_count++;
        if (candidate->doubtful || is_named_a_preview(candidate))
            continue;
        likely_count++;
        if (!seems_a_snapshot(candidate))
            note_sky(folders, candidate);
    }
    GPtrArray *skies = g_ptr_array_new();
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        if (is_sky(folders, candidate, likely_count))
            g_ptr_array_add(skies, candidate);
    }
    return skies;
}
