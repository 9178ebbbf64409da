#include "sky/pack/items.h"

#include <string.h>

// "cover" counts only as a whole name, since "cloud_cover" is a sky.
#define PREVIEW_PATTERN                                                                            \
    "preview|screen.?shot|thumbnail|(?<![a-z])thumbs?(?![a-z])|"                                   \
    "(^|/)(cover|banner|logo|icon|promo|poster)s?[^a-z/]*($|/)"

// What engines bake from a sky or a scene. These may be HDR, as no preview is.
#define BAKED_PATTERN "reflection.?probe|lightmap|irradiance"

static const char *const picture_extensions[] = {"png", "jpg", "jpeg", "tga", "bmp",  "webp",
                                                 "hdr", "exr", "dds",  "ktx", "ktx2", NULL};

static void read_path(Item *item) {
    g_auto(GStrv) parts = path_split(item->source->file.name);
    item->title = *parts ? g_steal_pointer(&parts[g_strv_length(parts) - 1]) : g_strdup("");
    item->folder = g_strjoinv("/", parts);
    char *dot = strrchr(item->title, '.');
    item->extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    if (dot)
        *dot = '\0';
}

static ItemKind read_kind(Item *item, HeaderReader *read_header) {
    const PackFile *source = item->source;
    ItemKind kind =
        read_header && !source->fault ? read_header(source->file.bytes, &item->info) : ITEM_OTHER;
    if (kind != ITEM_OTHER)
        return kind;
    bool shut_zip = source->fault && g_str_equal(item->extension, "zip");
    return shut_zip || g_strv_contains(picture_extensions, item->extension) ? ITEM_BROKEN
                                                                            : ITEM_OTHER;
}

static GRegex *pattern_new(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

// The folders that hold all the pictures tell none from another, whatever they are called.
static void mark_previews(const GPtrArray *items) {
    const char *first = NULL;
    size_t shared = SIZE_MAX;
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        if (item->kind == ITEM_OTHER)
            continue;
        first = first ? first : item->folder;
        shared = MIN(shared, folder_shared_length(first, item->folder));
    }
    g_autoptr(GRegex) preview = pattern_new(PREVIEW_PATTERN);
    g_autoptr(GRegex) baked = pattern_new(BAKED_PATTERN);
    for (guint i = 0; i < items->len; i++) {
        Item *item = items->pdata[i];
        if (item->kind == ITEM_OTHER)
            continue;
        g_autofree char *path = g_strconcat(item->folder + shared, "/", item->title, NULL);
        bool ordinary = !item->info.hdr && !item->info.cubemap;
        item->preview_named = g_regex_match(baked, item->title, 0, NULL) ||
                              (ordinary && g_regex_match(preview, path, 0, NULL));
    }
}

// Names are read with those of their folder, which settle the ambiguous ones.
static void read_face_names(const GPtrArray *folder) {
    g_autofree const char **names = g_new(const char *, folder->len);
    g_autofree FaceName *read = g_new(FaceName, folder->len);
    for (guint i = 0; i < folder->len; i++)
        names[i] = ((const Item *)folder->pdata[i])->source->file.name;
    face_names_read(names, (int)folder->len, read);
    for (guint i = 0; i < folder->len; i++)
        ((Item *)folder->pdata[i])->face = read[i];
}

static void item_free(void *pointer) {
    Item *item = pointer;
    face_names_clear(&item->face, 1);
    g_free(item->folder);
    g_free(item->title);
    g_free(item->extension);
    g_free(item);
}

GPtrArray *items_read(const PackFile *files, int count, HeaderReader *read_header) {
    GPtrArray *items = g_ptr_array_new_with_free_func(item_free);
    for (const PackFile *file = files; file < files + count; file++) {
        Item item = {.source = file, .fielded = face_of_field(file->file.field, &(Face){0})};
        if (!item.fielded && pack_is_litter(file->file.name))
            continue;
        read_path(&item);
        item.kind = read_kind(&item, read_header);
        g_ptr_array_add(items, g_memdup2(&item, sizeof item));
    }
    mark_previews(items);
    g_autoptr(GPtrArray) folders = items_by_folder(items);
    for (guint i = 0; i < folders->len; i++)
        read_face_names(folders->pdata[i]);
    return items;
}

int item_compare_quality(const Item *a, const Item *b) {
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->info.hdr != b->info.hdr)
        return a->info.hdr - b->info.hdr;
    if (a->info.width != b->info.width)
        return a->info.width - b->info.width;
    return b->info.lossy - a->info.lossy;
}

GPtrArray *items_group(const GPtrArray *items, ItemKey *key_of) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < items->len; i++) {
        Item *item = items->pdata[i];
        g_autofree char *key = item->taken ? NULL : key_of(item);
        if (!key)
            continue;
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group, item);
    }
    return groups;
}

static char *folder_key(const Item *item) {
    return g_strdup(item->folder);
}

GPtrArray *items_by_folder(const GPtrArray *items) {
    return items_group(items, folder_key);
}
