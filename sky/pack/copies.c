// One sky is often shipped in several formats or sizes: "PNG/lake_*.png" and "JPG/lake_*.jpg", or
// "lake_2k.hdr" and "lake_8k.exr". Their paths are equal once the words for those are left out.
#include <string.h>

#include "sky/pack/stages.h"

static bool says_format(const char *word, const Item *item) {
    static const char *const block_formats[] = {"dxt1", "dxt3", "dxt5", "bc1",  "bc2",
                                                "bc3",  "bc6h", "bc7",  "etc1", "etc2",
                                                "astc", "s3tc", NULL};
    static const char *const grades[] = {"hdr",   "hdri",   "ldr",   "tonemapped", "highres",
                                         "hires", "lowres", "lores", NULL};
    if (g_strv_contains(grades, word))
        return true;
    if (item->info.needs_blocks && g_strv_contains(block_formats, word))
        return true;
    return g_str_equal(word, item->extension) ||
           (item->info.format && g_ascii_strcasecmp(word, item->info.format) == 0);
}

// "4k", or the picture's own "2048", "2048px" or "2048x1024". A small number counts skies instead.
static bool says_size(const char *word, const Item *item) {
    char *rest;
    guint64 number = g_ascii_strtoull(word, &rest, 10);
    if (number > 0 && g_str_equal(rest, "k"))
        return true;
    return number >= 128 && number == (guint64)item->info.width &&
           (!*rest || *rest == 'x' || g_str_equal(rest, "px"));
}

char *name_without_variant(const char *name, const Item *item) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) words = g_strsplit_set(lower, " _-.()[]", -1);
    GString *kept = g_string_new("");
    for (char **word = words; *word; word++)
        if (**word && !says_format(*word, item) && !says_size(*word, item))
            g_string_append(kept, *word);
    return g_string_free(kept, false);
}

bool name_is_only_variant(const char *name, const Item *item) {
    g_autofree char *rest = name_without_variant(name, item);
    return !*rest;
}

// A part that repeats the last adds nothing, so "Lake/px.png", "Lake/lake.hdr" and "Lake.jpg" meet.
static char *identity_of(const Candidate *candidate) {
    g_autofree char *path = g_strconcat(candidate->folder, "/", candidate->stem, NULL);
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    GString *identity = g_string_new("");
    for (char **part = parts; *part; part++) {
        g_autofree char *words = name_without_variant(*part, candidate_first(candidate));
        g_autofree char *piece = g_strconcat("/", words, NULL);
        if (*words && !g_str_has_suffix(identity->str, piece))
            g_string_append(identity, piece);
    }
    return g_string_free(identity, false);
}

// Two that are saved alike are two skies with similar names.
static bool are_saved_alike(const Candidate *a, const Candidate *b) {
    const Item *first = candidate_first(a), *second = candidate_first(b);
    return g_str_equal(first->extension, second->extension) &&
           first->info.width == second->info.width;
}

// Faces beat one picture of the same range, which may only show them.
static bool is_better(const Candidate *a, const Candidate *b) {
    if (a->sky.usable != b->sky.usable)
        return a->sky.usable;
    const SkyPlan *first = &a->sky.plan, *second = &b->sky.plan;
    if (a->sky.usable && first->hdr != second->hdr)
        return first->hdr;
    if (a->items->len != b->items->len)
        return a->items->len > b->items->len;
    if (a->sky.usable && first->face_size != second->face_size)
        return first->face_size > second->face_size;
    return item_compare_quality(candidate_first(a), candidate_first(b)) > 0;
}

GPtrArray *drop_copies(const GPtrArray *candidates) {
    GPtrArray *skies = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        g_autofree char *identity = identity_of(candidate);
        void *place;
        if (!g_hash_table_lookup_extended(places, identity, NULL, &place) ||
            are_saved_alike(candidate, skies->pdata[GPOINTER_TO_UINT(place)])) {
            g_hash_table_insert(places, g_steal_pointer(&identity), GUINT_TO_POINTER(skies->len));
            g_ptr_array_add(skies, candidate);
        } else if (is_better(candidate, skies->pdata[GPOINTER_TO_UINT(place)])) {
            skies->pdata[GPOINTER_TO_UINT(place)] = candidate;
        }
    }
    return skies;
}
