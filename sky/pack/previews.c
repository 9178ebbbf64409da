// Tells skies from the pictures that advertise them. A preview can have a sky's shape, so its name,
// its likeness and its neighbours decide. Where they cannot, it stays: to be asked which sky is
// meant is better than to lose one.
#include <string.h>

#include "sky/pack/stages.h"

// Narrower pictures are of a size for a shop's page.
enum { SMALL_WIDTH = 2048 };
// A picture with this many times less detail than a pack's faces is no other sky of that pack.
enum { FAR_COARSER = 8 };

// Words that say how a picture shows a sky, and nothing of which sky it is.
#define PLAIN_WORDS                                                                                \
    "skybox|sky|cubemap|cube|cross|strip|sheet|panorama|pano|equirectangular|equirect|latlong|"    \
    "unfolded|layout|full|overview|overlay|view|render|ingame|shot|sample|example|demo|readme"

// What is known of a folder from its skies, leaving out those that may be previews.
typedef struct {
    int candidate_count; // of any kind
    bool has_sky;        // in it or below it
    int face_size;       // of the smallest set of faces in it or below it, or 0 if there is none
    GHashTable *stems;   // the own_name() of each set in it
} Neighbours;

// Of the candidates that are not named as previews.
typedef struct {
    int likely, doubtful;
} Counts;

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

static bool is_small(const Candidate *candidate) {
    const ImageInfo *info = &candidate_first(candidate)->info;
    return candidate->items->len == 1 && !info->hdr && !info->cubemap && info->width < SMALL_WIDTH;
}

// It has the shape of a cross or a sheet, but its texels do not show it to be one.
static bool may_be_a_snapshot(const Candidate *candidate) {
    return is_small(candidate) && item_has_a_cameras_shape(candidate_first(candidate)) &&
           candidate->likeness != LIKE_A_SKY;
}

static bool seems_a_snapshot(const Candidate *candidate) {
    return may_be_a_snapshot(candidate) && candidate_first(candidate)->info.lossy;
}

// "lake" of "Lake_Cross_4k", and "" of "cubemap".
static char *own_name(const Candidate *candidate) {
    static GRegex *plain_words;
    if (g_once_init_enter(&plain_words))
        g_once_init_leave(&plain_words, g_regex_new(PLAIN_WORDS, G_REGEX_RAW, 0, NULL));
    g_autofree char *words = name_without_variant(candidate->stem, candidate_first(candidate));
    return g_regex_replace_literal(plain_words, words, -1, 0, "", 0, NULL);
}

static void note_sky(GHashTable *folders, const Candidate *candidate) {
    int size = candidate->items->len > 1 ? MAX(candidate_first(candidate)->info.width, 1) : 0;
    if (size)
        g_hash_table_add(neighbours_of(folders, candidate->folder)->stems, own_name(candidate));
    g_autofree char *folder = g_strdup(candidate->folder);
    do {
        Neighbours *around = neighbours_of(folders, folder);
        around->has_sky = true;
        if (size && (!around->face_size || size < around->face_size))
            around->face_size = size;
    } while (folder_go_up(folder));
}

// "Lake.jpg" beside the folder "Lake", or in it.
static bool is_named_after_their_folder(GHashTable *folders, const Item *item) {
    g_autofree char *sibling = g_build_path("/", item->folder, item->title, NULL);
    g_autofree char *own = g_path_get_basename(item->folder);
    const Neighbours *named =
        g_hash_table_lookup(folders, g_str_equal(own, item->title) ? item->folder : sibling);
    return named && named->face_size;
}

// Whether a small picture has too little detail to be another sky beside these faces.
static bool is_too_coarse(const Neighbours *beside, const Candidate *candidate) {
    if (!candidate->sky.usable || !is_small(candidate) || candidate->likeness == LIKE_A_SKY)
        return false;
    int size = candidate->sky.plan.face_size;
    bool likely_preview =
        g_hash_table_size(beside->stems) > 0 || candidate_first(candidate)->info.lossy;
    return likely_preview ? size < beside->face_size : FAR_COARSER * size < beside->face_size;
}

// An 8-bit picture near faces shows those faces, unless it has its own name and enough detail.
static bool shows_its_neighbours(GHashTable *folders, const Candidate *candidate) {
    const Item *item = candidate_first(candidate);
    const Neighbours *beside = neighbours_of(folders, candidate->folder);
    if (candidate->items->len > 1 || !beside->face_size || item->info.hdr)
        return false;
    g_autofree char *name = own_name(candidate);
    bool among_faces = g_hash_table_size(beside->stems) > 0;
    return g_hash_table_contains(beside->stems, name) ||
           is_named_after_their_folder(folders, item) ||
           (among_faces && may_be_a_snapshot(candidate)) || is_too_coarse(beside, candidate);
}

static bool is_sky(GHashTable *folders, const Candidate *candidate, Counts counts) {
    const Neighbours *beside = neighbours_of(folders, candidate->folder);
    // A preview never stands in for a sky that cannot be read.
    if (is_named_a_preview(candidate))
        return counts.likely + counts.doubtful == 0 && !candidate->doubtful;
    // In a pack of several, a folder with nothing better is probably a sky gone wrong.
    if (candidate->doubtful)
        return counts.likely > 1 && !beside->has_sky && beside->candidate_count == 1;
    if (seems_a_snapshot(candidate))
        return !beside->has_sky;
    return !shows_its_neighbours(folders, candidate);
}

GPtrArray *drop_previews(const GPtrArray *candidates) {
    g_autoptr(GHashTable) folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, neighbours_free);
    Counts counts = {0};
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        neighbours_of(folders, candidate->folder)->candidate_count++;
        if (is_named_a_preview(candidate))
            continue;
        counts.doubtful += candidate->doubtful;
        counts.likely += !candidate->doubtful;
        if (!candidate->doubtful && !seems_a_snapshot(candidate))
            note_sky(folders, candidate);
    }
    GPtrArray *skies = g_ptr_array_new();
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        if (is_sky(folders, candidate, counts))
            g_ptr_array_add(skies, candidate);
    }
    return skies;
}
