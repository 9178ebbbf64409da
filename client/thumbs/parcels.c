#include "client/thumbs/parcels.h"

#include <string.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "client/roles.h"
#include "sky/cube.h"

// A parcel with more than this is divided, if it can be.
enum { MOST_PICTURES = 48, MOST_BYTES = 256 * MIB };
enum { LONGEST_NAME = 200 };

// A folder whose subfolders are each taken by themselves.
typedef struct {
    const char *source, *folder;
    size_t name_start;          // where the names of its entries go on from its own
    const SourceFile *material; // its own or the nearest above, or NULL
} Shelf;

static GHashTable *folder_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

// One part of a path, which is not hidden and means nothing special to any file system.
static char *safe_name(const char *name) {
    char *safe = g_utf8_make_valid(*name ? name : "sky", -1);
    if (strlen(safe) > LONGEST_NAME)
        *g_utf8_find_prev_char(safe, safe + LONGEST_NAME) = '\0';
    for (char *at = safe; *at; at++)
        if (g_ascii_iscntrl(*at) || strchr("/\\:*?\"<>|", *at) || (*at == '.' && at == safe))
            *at = '_';
    return safe;
}

static char *key_of(const char *folder) {
    g_autofree char *folded = g_utf8_casefold(folder, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT);
}

// A folder in `parent` that neither set holds, which it adds to the second.
static char *take_folder(GHashTable *others, GHashTable *taken, const char *parent,
                         const char *name) {
    g_autofree char *safe = safe_name(name);
    g_autofree char *plain = g_build_path("/", parent, safe, NULL);
    for (int copy = 1;; copy++) {
        g_autofree char *folder =
            copy > 1 ? g_strdup_printf("%s-%d", plain, copy) : g_strdup(plain);
        char *key = key_of(folder);
        bool unused = !g_hash_table_contains(others, key);
        if (g_hash_table_add(taken, key) && unused)
            return g_steal_pointer(&folder);
    }
}

static const char *name_on(const Shelf *shelf, const Entry *entry) {
    return entry->file->name + shelf->name_start;
}

static int count_role(const GPtrArray *entries, Role role) {
    int count = 0;
    for (guint i = 0; i < entries->len; i++)
        count += ((const Entry *)entries->pdata[i])->role == role;
    return count;
}

static bool is_heavy(const GPtrArray *entries) {
    off_t bytes = 0;
    for (guint i = 0; i < entries->len; i++) {
        struct stat status;
        if (stat(((const Entry *)entries->pdata[i])->file->path, &status) == 0)
            bytes += status.st_size;
    }
    return bytes > MOST_BYTES || count_role(entries, ROLE_PICTURE) > MOST_PICTURES;
}

// With no title, it is the shelf's loose files.
static void add_parcel(Tree *tree, const Shelf *shelf, const char *title,
                       const GPtrArray *entries) {
    if (count_role(entries, ROLE_PICTURE) + count_role(entries, ROLE_ARCHIVE) == 0)
        return;
    const char *source = entries->len == 1 ? name_on(shelf, entries->pdata[0]) : title;
    Parcel parcel = {
        .source = g_build_filename(shelf->source, source, NULL),
        .folder = title ? take_folder(tree->taken, tree->taken, shelf->folder, title)
                        : g_strdup(shelf->folder),
        .loose = !title,
        .files = sources_new(),
    };
    if (shelf->material)
        sources_add(parcel.files, shelf->material->path, "material.json");
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        sources_add(parcel.files, entry->file->path, name_on(shelf, entry));
    }
    g_ptr_array_add(tree->parcels, g_memdup2(&parcel, sizeof parcel));
}

static int compare_names(const void *a, const void *b, void *unused) {
    (void)unused;
    return strcmp(a, b);
}

// From names, in order, to arrays of entries.
static GTree *groups_new(void) {
    return g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)g_ptr_array_unref);
}

static void add_to_group(GTree *groups, const char *name, const Entry *entry) {
    if (!g_tree_lookup(groups, name))
        g_tree_insert(groups, g_strdup(name), g_ptr_array_new());
    g_ptr_array_add(g_tree_lookup(groups, name), (Entry *)entry);
}

static void add_loose_files(Tree *tree, const Shelf *shelf, const GPtrArray *entries) {
    if (entries->len <= FACE_COUNT || !is_heavy(entries)) {
        add_parcel(tree, shelf, NULL, entries);
        return;
    }
    g_autoptr(GTree) titles = groups_new();
    for (guint i = 0; i < entries->len; i++)
        add_to_group(titles, ((const Entry *)entries->pdata[i])->title, entries->pdata[i]);
    for (GTreeNode *node = g_tree_node_first(titles); node; node = g_tree_node_next(node))
        add_parcel(tree, shelf, g_tree_node_key(node), g_tree_node_value(node));
}

// Zips are packs of their own. A folder that holds nothing but one, though, gives it its name.
static bool goes_whole(const GPtrArray *entries) {
    int archives = count_role(entries, ROLE_ARCHIVE), pictures = count_role(entries, ROLE_PICTURE);
    if (archives > 0)
        return archives == 1 && pictures == 0;
    return pictures <= FACE_COUNT || !is_heavy(entries);
}

static void divide_shelf(Tree *tree, Shelf shelf, const GPtrArray *entries);

// "Lake.jpg" may only show what is in the folder "Lake", so it goes with that, out of `loose`.
static void take_namesakes(const char *name, GPtrArray *loose, GPtrArray *entries) {
    for (guint i = loose->len; i-- > 0;) {
        const Entry *entry = loose->pdata[i];
        if (!entry->is_face && g_str_equal(entry->title, name))
            g_ptr_array_add(entries, g_ptr_array_remove_index(loose, i));
    }
}

static void add_subfolder(Tree *tree, const Shelf *shelf, const char *name, GPtrArray *entries,
                          GPtrArray *loose) {
    if (goes_whole(entries)) {
        take_namesakes(name, loose, entries);
        add_parcel(tree, shelf, name, entries);
        return;
    }
    g_autofree char *source = g_build_filename(shelf->source, name, NULL);
    g_autofree char *folder = take_folder(tree->taken, tree->taken, shelf->folder, name);
    size_t name_start = shelf->name_start + strlen(name) + 1;
    divide_shelf(tree, (Shelf){source, folder, name_start, shelf->material}, entries);
}

static void divide_shelf(Tree *tree, Shelf shelf, const GPtrArray *entries) {
    g_autoptr(GTree) subfolders = groups_new();
    g_autoptr(GTree) archives = groups_new();
    g_autoptr(GPtrArray) loose = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const char *name = name_on(&shelf, entry), *slash = strchr(name, '/');
        g_autofree char *subfolder = slash ? g_strndup(name, slash - name) : NULL;
        if (subfolder)
            add_to_group(subfolders, subfolder, entry);
        else if (entry->role == ROLE_MATERIAL)
            shelf.material = entry->file;
        else if (entry->role == ROLE_ARCHIVE)
            add_to_group(archives, name, entry);
        else
            g_ptr_array_add(loose, (Entry *)entry);
    }
    for (GTreeNode *node = g_tree_node_first(subfolders); node; node = g_tree_node_next(node))
        add_subfolder(tree, &shelf, g_tree_node_key(node), g_tree_node_value(node), loose);
    for (GTreeNode *node = g_tree_node_first(archives); node; node = g_tree_node_next(node)) {
        const GPtrArray *archive = g_tree_node_value(node);
        add_parcel(tree, &shelf, ((const Entry *)archive->pdata[0])->title, archive);
    }
    add_loose_files(tree, &shelf, loose);
}

static void parcel_free(void *pointer) {
    Parcel *parcel = pointer;
    g_free(parcel->source);
    g_free(parcel->folder);
    g_ptr_array_unref(parcel->files);
    g_free(parcel);
}

Tree tree_read(const char *path, const char *avoid) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    Tree tree = {g_ptr_array_new_with_free_func(parcel_free),
                 g_ptr_array_new_with_free_func(g_free), folder_set_new(),
                 g_path_get_basename(whole)};
    g_autoptr(GPtrArray) files = sources_new();
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (is_folder)
        sources_walk(path, avoid, files, tree.problems);
    else
        sources_add(files, path, tree.title);
    g_autoptr(GArray) roles = roles_read(files);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (guint i = 0; i < roles->len; i++)
        g_ptr_array_add(entries, &g_array_index(roles, Entry, i));
    g_autofree char *source = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    divide_shelf(&tree, (Shelf){.source = source, .folder = ""}, entries);
    return tree;
}

void tree_free(Tree *tree) {
    g_ptr_array_unref(tree->parcels);
    g_ptr_array_unref(tree->problems);
    g_hash_table_unref(tree->taken);
    g_free(tree->title);
}

GPtrArray *tree_place_skies(const Tree *tree, const Parcel *parcel, const GPtrArray *names) {
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    if (names->len == 1 && !parcel->loose) {
        g_ptr_array_add(folders, g_strdup(parcel->folder));
        return folders;
    }
    g_autoptr(GHashTable) taken = folder_set_new();
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        // The server's word for faces with no stem, in no folder.
        if (!*parcel->folder && g_str_equal(name, "sky") && parcel->files->len > 1)
            name = tree->title;
        g_ptr_array_add(folders, take_folder(tree->taken, taken, parcel->folder, name));
    }
    return folders;
}

bool tree_gave_away(const Tree *tree, const Parcel *parcel, const char *folder) {
    g_autofree char *valid = g_utf8_make_valid(folder, -1);
    g_autofree char *key = key_of(valid);
    return !g_str_equal(folder, parcel->folder) && g_hash_table_contains(tree->taken, key);
}
