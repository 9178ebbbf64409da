// Some files taken together, with what their headers say of them as one sky.
#include "sky/pack/stages.h"

static int compare_sources(const void *a, const void *b) {
    return (int)((*(const Item *const *)a)->source - (*(const Item *const *)b)->source);
}

Candidate *candidate_new(const GPtrArray *items, const char *stem, const AssembleOptions *options) {
    Candidate *candidate = g_new0(Candidate, 1);
    candidate->items = g_ptr_array_copy((GPtrArray *)items, NULL, NULL);
    g_ptr_array_sort(candidate->items, compare_sources);
    candidate->folder = g_strdup(candidate_first(candidate)->folder);
    candidate->stem = g_strdup(stem);

    g_autoptr(GArray) files = g_array_new(false, false, sizeof(SkyFile));
    const Error *fault = NULL;
    for (guint i = 0; i < items->len; i++) {
        Item *item = candidate->items->pdata[i];
        item->taken = true;
        candidate->folder[folder_shared_length(candidate->folder, item->folder)] = '\0';
        g_array_append_val(files, item->source->file);
        fault = fault ? fault : item->source->fault;
    }
    PackSky *sky = &candidate->sky;
    if (fault)
        sky->error = *fault;
    else
        sky->usable =
            sky_plan(&(SkySource){(const void *)files->data, (int)files->len, *options, NULL},
                     &sky->plan, &sky->error);
    return candidate;
}

void candidate_free(void *pointer) {
    Candidate *candidate = pointer;
    g_ptr_array_unref(candidate->items);
    g_free(candidate->folder);
    g_free(candidate->stem);
    g_free(candidate);
}
