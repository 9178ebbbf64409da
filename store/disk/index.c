#include "store/disk/index.h"

#include "store/disk/directory.h"
#include "store/layout.h"

static int compare_ids(const void *a, const void *b, G_GNUC_UNUSED void *context) {
    return strcmp(a, b);
}

static GTree *read_ids(int directory, Error *error) {
    g_auto(GStrv) names = directory_names(directory, error);
    if (!names)
        return NULL;
    GTree *ids = g_tree_new_full(compare_ids, NULL, g_free, NULL);
    for (char **name = names; *name; name++)
        if (layout_is_id(*name))
            g_tree_insert(ids, g_strdup(*name), NULL);
    return ids;
}

void id_index_free(IdIndex *index) {
    g_clear_pointer(&index->ids, g_tree_unref);
}

bool id_index_load(IdIndex *index, int directory, Error *error) {
    pthread_mutex_lock(&index->lock);
    if (!index->ids)
        index->ids = read_ids(directory, error);
    bool loaded = index->ids != NULL;
    pthread_mutex_unlock(&index->lock);
    return loaded;
}

void id_index_update(IdIndex *index, const char *id, bool present) {
    pthread_mutex_lock(&index->lock);
    if (index->ids && present)
        g_tree_insert(index->ids, g_strdup(id), NULL);
    else if (index->ids)
        g_tree_remove(index->ids, id);
    pthread_mutex_unlock(&index->lock);
}

void id_index_page(IdIndex *index, const char *after, int limit, GPtrArray *ids) {
    pthread_mutex_lock(&index->lock);
    GTreeNode *node = g_tree_upper_bound(index->ids, after);
    for (; node && limit > 0; node = g_tree_node_next(node), limit--)
        g_ptr_array_add(ids, g_strdup(g_tree_node_key(node)));
    pthread_mutex_unlock(&index->lock);
}
