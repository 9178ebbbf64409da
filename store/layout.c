#include "store/layout.h"

#include <glib.h>

#define FORMAT_VERSION 1

enum { MAX_ID_LENGTH = 128, MAX_BATCH_LENGTH = 64 };

Bytes layout_format(void) {
    return bytes_of_text(G_STRINGIFY(FORMAT_VERSION) "\n");
}

bool layout_check_format(Bytes text, const char *location, Error *error) {
    g_autofree char *digits = g_strndup(text.size ? (const char *)text.data : "", text.size);
    guint64 version;
    if (!g_ascii_string_to_unsigned(g_strstrip(digits), 10, 1, G_MAXUINT64, &version, NULL))
        return fail(error, ERROR_INTERNAL, NULL,
                    "%s/" LAYOUT_FORMAT " holds no version number: restore it from a backup, or "
                    "choose another place for the store",
                    location);
    if (version > FORMAT_VERSION)
        return fail(error, ERROR_INTERNAL, NULL,
                    "the store at %s has format %s, and this release reads format %d: run a newer "
                    "skyboxd",
                    location, digits, FORMAT_VERSION);
    return true;
}

void layout_set_no_format_error(const char *location, Error *error) {
    error_set(error, ERROR_INTERNAL, NULL,
              "%s is in use but has no file \"" LAYOUT_FORMAT "\": restore that from a backup, "
              "or choose an empty place for the store",
              location);
}

static bool is_made_of(const char *name, const char *alphabet, size_t max_length) {
    size_t length = strspn(name, alphabet);
    return length > 0 && length <= max_length && name[length] == '\0';
}

bool layout_is_id(const char *id) {
    return id[0] != '.' &&
           is_made_of(id, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-", MAX_ID_LENGTH);
}

static bool is_batch(const char *batch) {
    return is_made_of(batch, G_CSET_DIGITS "abcdefABCDEF", MAX_BATCH_LENGTH);
}

char *layout_batch_folder(const char *id, const char *batch) {
    return layout_is_id(id) && is_batch(batch) ? g_strconcat(id, ".", batch, NULL) : NULL;
}

char *layout_file_path(const char *folder, int index) {
    return g_strdup_printf(LAYOUT_FILES "/%s/%d", folder, index);
}

bool layout_split_folder(const char *folder, char **id, char **batch) {
    const char *dot = strrchr(folder, '.');
    if (!dot)
        return false;
    *id = g_strndup(folder, dot - folder);
    *batch = g_strdup(dot + 1);
    return layout_is_id(*id) && is_batch(*batch);
}
