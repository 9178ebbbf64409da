#include "decoder/unzip.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>

#include "sky/pack.h"

enum { MAX_PATH_BYTES = 1024, CHUNK_BYTES = 128 * 1024 };

typedef struct archive Archive;
typedef struct archive_entry Entry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

typedef struct {
    Unzipper *unzipper;
    Bytes bytes;
    const char *name;
    const char *folder; // what its members' paths start with
} Zip;

typedef bool EntryVisitor(const Zip *zip, Archive *archive, Entry *entry, Error *error);

static void member_clear(void *pointer) {
    Member *member = pointer;
    g_free(member->path);
    g_free(member->fault);
}

GArray *members_new(void) {
    GArray *members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(members, member_clear);
    return members;
}

bool bytes_are_zip(Bytes start) {
    // A member, the end of an empty zip, and the marks of a split one.
    static const char *const signatures[] = {"PK\3\4", "PK\5\6", "PK\7\10", "PK00"};
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++)
        if (bytes_start_with(start, signatures[i], 4))
            return true;
    return false;
}

bool name_is_zip(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && g_ascii_strcasecmp(dot, ".zip") == 0;
}

static bool fail_too_many(Error *error) {
    return fail(error, ERROR_TOO_LARGE, NULL,
                "the zip has more than %d entries; split it into smaller ones", MAX_ZIP_ENTRIES);
}

static bool fail_to_list(const Zip *zip, Archive *archive, Error *error) {
    if (archive_errno(archive) == ENOMEM)
        return fail_too_many(error);
    return fail(error, ERROR_BAD_IMAGE, zip->name,
                "%s is cut short, damaged or one part of a split zip; zip the files again",
                *zip->name ? zip->name : "the zip");
}

// libarchive reads a directory whole before we can count it. One too long for that is a Zip64's,
// whose last record has the count.
static uint64_t zip64_entry_count(Bytes zip) {
    static const char record_start[12] = "PK\6\6\54";
    enum { RECORD_BYTES = 56, COUNT_AT = 32, TAIL_BYTES = 66 * 1024 };
    const uint8_t *end = zip.data + zip.size;
    size_t tail = MIN(zip.size, TAIL_BYTES);
    const uint8_t *record = memmem(end - tail, tail, record_start, sizeof record_start);
    uint64_t count = 0;
    if (record && end - record >= RECORD_BYTES)
        memcpy(&count, record + COUNT_AT, sizeof count);
    return GUINT64_FROM_LE(count);
}

// Goes by the directory at the zip's end, which has true sizes and is missing from a cut one.
static bool visit_entries(const Zip *zip, EntryVisitor *visit, Error *error) {
    if (bytes_start_with(zip->bytes, "PK\5\6", 4))
        return true;
    g_autoptr(Archive) archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    if (archive_read_open_memory(archive, zip->bytes.data, zip->bytes.size) != ARCHIVE_OK)
        return fail_to_list(zip, archive, error);
    Entry *entry;
    for (int status; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN)
            return fail_to_list(zip, archive, error);
        if (!visit(zip, archive, entry, error))
            return false;
    }
    return true;
}

static bool count_entry(const Zip *zip, Archive *archive G_GNUC_UNUSED, Entry *entry,
                        Error *error) {
    Unzipper *unzipper = zip->unzipper;
    if (++unzipper->entry_count > MAX_ZIP_ENTRIES)
        return fail_too_many(error);
    size_t size = archive_entry_size(entry);
    if (size > unzipper->max_bytes - unzipper->claimed_bytes)
        return fail(error, ERROR_TOO_LARGE, NULL,
                    "the zip unpacks to more than the %.4g MiB allowed; split it, or leave out "
                    "what is no sky",
                    (double)unzipper->max_bytes / MIB);
    unzipper->claimed_bytes += size;
    return true;
}

// A zip does not say which legacy encoding its names are in. Escapes keep them apart in any.
static char *path_of(const Zip *zip, Entry *entry) {
    const char *raw = archive_entry_pathname(entry);
    g_autofree char *escaped =
        g_uri_escape_string(raw ? raw : "", " !\"#$%&'()*+,/:;<=>?@[\\]^`{|}", true);
    return g_strconcat(zip->folder, escaped, NULL);
}

static void set_fault(Member *member, const Error *fault) {
    member->fault = g_memdup2(fault, sizeof *fault);
}

static void blame_packing(Member *member, Archive *archive, Entry *entry) {
    const char *path = member->path, *reason = archive_error_string(archive);
    Error fault;
    if (archive_entry_is_encrypted(entry))
        error_set(&fault, ERROR_UNSUPPORTED_FORMAT, path,
                  "%s is encrypted; zip the files again without a password", path);
    else if (reason && strstr(reason, "Unsupported ZIP compression"))
        error_set(&fault, ERROR_UNSUPPORTED_FORMAT, path,
                  "%s is packed by a method that is not supported, such as Deflate64; zip the "
                  "files again with plain Deflate",
                  path);
    else
        error_set(&fault, ERROR_BAD_IMAGE, path,
                  "%s is damaged in the zip: it does not match its checksum or size; zip the files "
                  "again",
                  path);
    set_fault(member, &fault);
}

static bool is_wanted_whole(const char *path, Bytes start) {
    return image_is_known(start) || pack_is_material(path) ||
           (name_is_zip(path) && bytes_are_zip(start));
}

// The size that an entry claims has been counted, so it may not give a byte more.
static bool extract(Unzipper *unzipper, Archive *archive, Entry *entry, Member *member,
                    Error *error) {
    static uint8_t chunk[CHUNK_BYTES];
    member->span = (Span){unzipper->scratch, unzipper->written, 0};
    size_t claimed = archive_entry_size(entry);
    for (bool first = true;; first = false) {
        ssize_t count = archive_read_data(archive, chunk, first ? IMAGE_SNIFF_BYTES : sizeof chunk);
        if (count < 0 || (size_t)count > claimed - member->span.size) {
            blame_packing(member, archive, entry);
            return true;
        }
        if (!file_write(unzipper->scratch, chunk, count, error))
            return false;
        member->span.size += count;
        unzipper->written += count;
        if (count == 0 || (first && !is_wanted_whole(member->path, (Bytes){chunk, count})))
            return true;
    }
}

static bool unpack_entry(const Zip *zip, Archive *archive, Entry *entry, Error *error) {
    g_autofree char *path = path_of(zip, entry);
    if (strlen(path) > MAX_PATH_BYTES)
        return fail(error, ERROR_TOO_LARGE, NULL,
                    "a path in the zip is longer than %d bytes: %.100s...", MAX_PATH_BYTES, path);
    if (archive_entry_filetype(entry) != AE_IFREG || pack_is_litter(path))
        return true;
    Member member = {.path = g_steal_pointer(&path)};
    bool extracted = extract(zip->unzipper, archive, entry, &member, error);
    g_array_append_val(zip->unzipper->members, member);
    return extracted;
}

// All sizes are added up first, so that a bomb is refused before any of it is unpacked.
static bool unzip_flat(Unzipper *unzipper, Bytes bytes, const char *name, bool in_own_folder,
                       Error *error) {
    if (zip64_entry_count(bytes) > MAX_ZIP_ENTRIES)
        return fail_too_many(error);
    int length = (int)(strlen(name) - (name_is_zip(name) ? strlen(".zip") : 0));
    g_autofree char *folder =
        in_own_folder && length > 0 ? g_strdup_printf("%.*s/", length, name) : g_strdup("");
    Zip zip = {unzipper, bytes, name, folder};
    return visit_entries(&zip, count_entry, error) && visit_entries(&zip, unpack_entry, error);
}

static Member *member_at(const Unzipper *unzipper, guint index) {
    return &g_array_index(unzipper->members, Member, index);
}

static bool is_inner_zip(const Member *member) {
    return !member->fault && name_is_zip(member->path);
}

// An inner zip that cannot be listed spoils only itself.
static bool unzip_inner(Unzipper *unzipper, guint index, Error *error) {
    Member inner = *member_at(unzipper, index);
    Bytes bytes;
    if (!span_map(inner.span, &bytes, error))
        return false;
    bool listed = unzip_flat(unzipper, bytes, inner.path, true, error);
    span_unmap(&bytes);
    if (listed || error->code != ERROR_BAD_IMAGE)
        return listed;
    set_fault(member_at(unzipper, index), error);
    return true;
}

static void refuse_deeper_zip(Member *member) {
    Error fault;
    error_set(&fault, ERROR_UNSUPPORTED_FORMAT, member->path,
              "%s is a zip in a zip in a zip; unpack it first", member->path);
    set_fault(member, &fault);
}

bool unzip(Unzipper *unzipper, Bytes zip, const char *name, bool in_own_folder, Error *error) {
    guint start = unzipper->members->len;
    if (!unzip_flat(unzipper, zip, name, in_own_folder, error))
        return false;
    guint end = unzipper->members->len;
    for (guint i = start; i < end; i++)
        if (is_inner_zip(member_at(unzipper, i)) && !unzip_inner(unzipper, i, error))
            return false;
    for (guint i = end; i < unzipper->members->len; i++)
        if (is_inner_zip(member_at(unzipper, i)))
            refuse_deeper_zip(member_at(unzipper, i));
    return true;
}
