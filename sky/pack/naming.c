// Gives each sky the shortest name that tells it from the others: a folder, a stem, or a path.
#include <string.h>

#include "sky/pack/stages.h"

static GHashTable *counts_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int count_of(GHashTable *counts, const char *key) {
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
}

static int count_up(GHashTable *counts, const char *key) {
    int count = count_of(counts, key) + 1;
    g_hash_table_insert(counts, g_strdup(key), GINT_TO_POINTER(count));
    return count;
}

typedef struct {
    GHashTable *folders; // how many skies each holds directly
    GHashTable *parts;   // how many skies have a folder of each name in their path
    size_t shared;       // the length of the path that all lie under
} Census;

// The innermost folder that is this sky's own: of "Day/Textures" and "Night/Textures", the first
// parts. One that only says a format will do if there is no other.
static const char *own_folder(const Census *census, const Candidate *candidate, char **parts) {
    const char *variant = NULL;
    for (guint i = g_strv_length(parts); i-- > 0;) {
        if (count_of(census->parts, parts[i]) > 1)
            continue;
        if (!name_is_only_variant(parts[i], candidate_first(candidate)))
            return parts[i];
        variant = variant ? variant : parts[i];
    }
    return variant;
}

static char *short_name(const Census *census, const Candidate *candidate) {
    g_auto(GStrv) parts = g_strsplit(candidate->folder, "/", -1);
    bool alone = count_of(census->folders, candidate->folder) == 1;
    const char *own = alone ? own_folder(census, candidate, parts) : NULL;
    if (own)
        return g_strdup(own);
    if (*parts && (alone || !*candidate->stem))
        return g_strdup(parts[g_strv_length(parts) - 1]);
    return g_strdup(*candidate->stem ? candidate->stem : "sky");
}

// NULL if there is nothing to add to the short one.
static char *long_name(const Census *census, const Candidate *candidate) {
    const char *folder = candidate->folder + census->shared;
    folder += *folder == '/';
    if (!*folder)
        return NULL;
    bool alone = count_of(census->folders, candidate->folder) == 1;
    return alone || !*candidate->stem ? g_strdup(folder)
                                      : g_strconcat(folder, "/", candidate->stem, NULL);
}

// Takes `name`, and numbers it if it is in use.
static char *make_unique(GHashTable *used, char *name) {
    for (int count; (count = count_up(used, name)) > 1;) {
        g_autofree char *clashing = name;
        name = g_strdup_printf("%s-%d", clashing, count);
    }
    return name;
}

static void take_census(const GPtrArray *candidates, Census *census) {
    const Candidate *first = candidates->pdata[0];
    census->shared = strlen(first->folder);
    for (guint i = 0; i < candidates->len; i++) {
        const char *folder = ((const Candidate *)candidates->pdata[i])->folder;
        census->shared = MIN(census->shared, folder_shared_length(first->folder, folder));
        count_up(census->folders, folder);
        g_auto(GStrv) parts = g_strsplit(folder, "/", -1);
        for (char **part = parts; *part; part++)
            if (part == parts || !g_str_equal(*part, part[-1]))
                count_up(census->parts, *part);
    }
}

void name_skies(const GPtrArray *candidates) {
    g_autoptr(GHashTable) folders = counts_new();
    g_autoptr(GHashTable) parts = counts_new();
    Census census = {.folders = folders, .parts = parts};
    take_census(candidates, &census);

    g_autoptr(GHashTable) short_names = counts_new();
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        candidate->sky.name = short_name(&census, candidate);
        count_up(short_names, candidate->sky.name);
    }
    g_autoptr(GHashTable) used = counts_new();
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        g_autofree char *name = candidate->sky.name;
        char *longer = count_of(short_names, name) > 1 ? long_name(&census, candidate) : NULL;
        candidate->sky.name = make_unique(used, longer ? longer : g_steal_pointer(&name));
    }
}
