#include "sky/pack.h"

#include <string.h>

#include "image/readers/foreign.h"
#include "sky/pack/stages.h"

typedef bool ItemTest(const Item *item);

static ItemKind read_header(Bytes file, ImageInfo *info) {
    if (!image_is_known(file))
        return ITEM_OTHER;
    return image_read_info(file, info, &(Error){0}) ? ITEM_PICTURE : ITEM_BROKEN;
}

// Adds the items that pass the test and are not taken, and takes them.
static void take_items(const GPtrArray *items, ItemTest *test, GPtrArray *set) {
    for (guint i = 0; i < items->len; i++) {
        Item *item = items->pdata[i];
        if (!item->taken && test(item)) {
            item->taken = true;
            g_ptr_array_add(set, item);
        }
    }
}

static bool is_fielded(const Item *item) {
    return item->fielded;
}

static bool is_any_picture(const Item *item) {
    return item->kind != ITEM_OTHER;
}

static bool is_main_picture(const Item *item) {
    return is_any_picture(item) && !item->preview_named;
}

static bool is_named_a_face(const Item *item) {
    return is_main_picture(item) && item->face.naming != NAMING_NONE;
}

static bool is_named_a_square_face(const Item *item) {
    return is_named_a_face(item) && item->face.plain && item_is_square(item);
}

static bool is_in_place_of_a_face(const Item *item) {
    return item->face.plain && item->kind == ITEM_OTHER;
}

// Fields leave no doubt of what is meant: one sky, perhaps with more faces told by file name.
static GPtrArray *take_fielded_set(const GPtrArray *items) {
    GPtrArray *set = g_ptr_array_new();
    take_items(items, is_fielded, set);
    if (set->len == 0)
        return set;
    take_items(items, is_named_a_square_face, set);
    if (set->len < FACE_COUNT)
        take_items(items, is_named_a_face, set);
    if (set->len < FACE_COUNT)
        take_items(items, is_in_place_of_a_face, set);
    return set;
}

// Where no folder holds a sky, the faces may be spread over several. If they are not, sky_plan()
// says best what is wrong.
static GPtrArray *take_all_pictures(const GPtrArray *items) {
    for (guint i = 0; i < items->len; i++)
        ((Item *)items->pdata[i])->taken = false;
    GPtrArray *set = g_ptr_array_new();
    take_items(items, is_main_picture, set);
    if (set->len == 0)
        take_items(items, is_any_picture, set);
    if (set->len < FACE_COUNT)
        take_items(items, is_in_place_of_a_face, set);
    return set;
}

// The candidates that are skies. All that it makes go in `owned`.
static GPtrArray *find_by_folder(const GPtrArray *items, const AssembleOptions *options,
                                 GPtrArray *owned) {
    g_autoptr(GPtrArray) folders = items_by_folder(items);
    for (guint i = 0; i < folders->len; i++)
        gather_folder(folders->pdata[i], options, owned);
    if (owned->len > 1 && options->layout == LAYOUT_AUTO)
        examine_candidates(owned, options);
    g_autoptr(GPtrArray) skies = drop_previews(owned);
    return drop_copies(skies);
}

static GPtrArray *find_skies(const GPtrArray *items, const AssembleOptions *options,
                             GPtrArray *owned) {
    g_autoptr(GPtrArray) fielded = take_fielded_set(items);
    GPtrArray *skies = fielded->len ? g_ptr_array_new() : find_by_folder(items, options, owned);
    if (skies->len > 0)
        return skies;
    g_autoptr(GPtrArray) set = fielded->len ? g_steal_pointer(&fielded) : take_all_pictures(items);
    if (set->len > 0) {
        Candidate *only = candidate_new(set, "", options);
        g_ptr_array_add(owned, only);
        g_ptr_array_add(skies, only);
    }
    return skies;
}

static bool is_in_a_foreign_format(const Item *item) {
    const ForeignFormat *format = foreign_format(item->source->file.bytes);
    return item->kind == ITEM_OTHER && format && !format->seldom_a_sky;
}

static bool any_item(const GPtrArray *items, ItemTest *test) {
    for (guint i = 0; i < items->len; i++)
        if (test(items->pdata[i]))
            return true;
    return false;
}

// Blames the file that is likeliest to have been meant as the sky.
static void explain_no_picture(const GPtrArray *items, Error *error) {
    const PackFile *blamed = NULL;
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        const PackFile *source = item->source;
        bool is_form_text = *source->file.field && !*source->file.name;
        if (item->kind == ITEM_OTHER &&
            (source->fault || is_in_a_foreign_format(item) || (!blamed && !is_form_text)))
            blamed = source;
    }
    if (!blamed)
        error_set(error, ERROR_MISSING_FACE, NULL,
                  "the upload has no pictures: send six faces (right, left, up, down, front and "
                  "back), one picture of the whole sky, or a zip");
    else if (blamed->fault)
        *error = *blamed->fault;
    else if (!image_read_info(blamed->file.bytes, &(ImageInfo){0}, error))
        error_set(error, error->code, blamed->file.name, "%s%s %s",
                  items->len > 1 ? "the upload has no sky that can be read: " : "",
                  *blamed->file.name ? blamed->file.name : "the file", error->detail);
}

// From each folder that has a material to its item.
static GHashTable *find_materials(const GPtrArray *items) {
    GHashTable *materials = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < items->len; i++) {
        Item *item = items->pdata[i];
        if (!item->fielded && pack_is_material(item->source->file.name))
            g_hash_table_insert(materials, item->folder, item);
    }
    return materials;
}

// The one in the sky's folder, or else the nearest above it. One sky and one material go together
// wherever they are.
static const Item *material_for(const Candidate *candidate, GHashTable *materials, bool alone) {
    if (alone && g_hash_table_size(materials) == 1) {
        g_autoptr(GList) all = g_hash_table_get_values(materials);
        return all->data;
    }
    g_autofree char *folder = g_strdup(candidate->folder);
    while (!g_hash_table_contains(materials, folder) && folder_go_up(folder))
        continue;
    return g_hash_table_lookup(materials, folder);
}

static PackSky finish_sky(const Candidate *candidate, const Item *material, const PackFile *files) {
    PackSky sky = candidate->sky;
    sky.file_count = (int)candidate->items->len;
    sky.files = g_new(int, sky.file_count);
    for (int i = 0; i < sky.file_count; i++)
        sky.files[i] = (int)(((const Item *)candidate->items->pdata[i])->source - files);
    sky.material = material ? (int)(material->source - files) : -1;
    if (sky.usable && material && material->source->fault) {
        sky.usable = false;
        sky.error = *material->source->fault;
    }
    return sky;
}

static void pack_sky_clear(void *pointer) {
    PackSky *sky = pointer;
    g_free(sky->name);
    g_free(sky->files);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const PackSky *)a)->name, ((const PackSky *)b)->name);
}

GArray *pack_sort(const PackFile *files, int count, const AssembleOptions *options, Error *error) {
    g_autoptr(GPtrArray) items = items_read(files, count, read_header);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(candidate_free);
    g_autoptr(GPtrArray) found = find_skies(items, options, owned);
    bool only_previews_are_read = !any_item(items, is_main_picture) &&
                                  !any_item(items, is_fielded) &&
                                  any_item(items, is_in_a_foreign_format);
    if (found->len == 0 || only_previews_are_read) {
        explain_no_picture(items, error);
        return NULL;
    }
    if (found->len > MAX_PACK_SKIES) {
        error_set(error, ERROR_TOO_LARGE, NULL,
                  "the upload holds %u skies, and the most is %d; send it in parts", found->len,
                  MAX_PACK_SKIES);
        return NULL;
    }
    name_skies(found);
    g_autoptr(GHashTable) materials = find_materials(items);
    GArray *skies = g_array_sized_new(false, false, sizeof(PackSky), found->len);
    g_array_set_clear_func(skies, pack_sky_clear);
    for (guint i = 0; i < found->len; i++) {
        const Candidate *candidate = found->pdata[i];
        PackSky sky =
            finish_sky(candidate, material_for(candidate, materials, found->len == 1), files);
        g_array_append_val(skies, sky);
    }
    g_array_sort(skies, compare_names);
    return skies;
}
