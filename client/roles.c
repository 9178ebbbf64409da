#include "client/roles.h"

#include "sky/pack/items.h"

// Some of these the server cannot read, but a sky saved so deserves to be told why.
static const char *const other_pictures[] = {"jfif", "jpe",  "pic", "rgbe", "tif", "tiff",
                                             "avif", "heic", "jxl", "vtf",  "pcx", NULL};
static const char *const archives[] = {"zip", "7z", "rar", NULL};
static const char *const never_previews[] = {"hdr", "exr", "dds", "ktx", "ktx2", NULL};

static bool is_preview(const Item *item) {
    bool in_whole_set = item->face.plain && item->face.set_size == FACE_COUNT;
    return item->preview_named && !in_whole_set &&
           !g_strv_contains(never_previews, item->extension);
}

static bool find_role(const Item *item, Role *role) {
    if (pack_is_material(item->source->file.name))
        *role = ROLE_MATERIAL;
    else if (g_strv_contains(archives, item->extension))
        *role = ROLE_ARCHIVE;
    else if (item->kind != ITEM_OTHER || g_strv_contains(other_pictures, item->extension))
        *role = is_preview(item) ? ROLE_EXTRA : ROLE_PICTURE;
    else if (!*item->extension)
        *role = ROLE_EXTRA;
    else
        return false;
    return true;
}

static void entry_clear(void *entry) {
    g_free(((Entry *)entry)->title);
}

GArray *roles_read(const GPtrArray *files) {
    g_autoptr(GArray) storage = g_array_new(false, true, sizeof(PackFile));
    PackFile *named = (PackFile *)g_array_set_size(storage, files->len)->data;
    for (guint i = 0; i < files->len; i++)
        named[i].file = (SkyFile){.field = "", .name = ((SourceFile *)files->pdata[i])->name};
    g_autoptr(GPtrArray) items = items_read(named, (int)files->len, NULL);
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        Entry entry = {.file = files->pdata[item->source - named]};
        if (!find_role(item, &entry.role))
            continue;
        entry.is_face = entry.role == ROLE_PICTURE && item->face.set_size > 1;
        entry.title = g_strdup(entry.is_face ? item->face.stem : item->title);
        g_array_append_val(entries, entry);
    }
    return entries;
}
