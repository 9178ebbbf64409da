// From a stored sky's original files back to its levels.
#include "library/internal.h"

#include <string.h>
#include <sys/mman.h>

static bool check_original(const Record *record, int index, Span span, Error *error) {
    Bytes bytes;
    if (!span_map(span, &bytes, error))
        return false;
    Digest found = digest_sha256(bytes);
    span_unmap(&bytes);
    return strcmp(found.hex, record->files[index].sha256.hex) == 0 ||
           fail(error, ERROR_INTERNAL, NULL, "%s of the sky %s is damaged in the store",
                record->files[index].name, record->id);
}

// Gathers the files into `fd`, one after another, as they lay in their upload.
static bool fetch_originals(Library *library, const Record *record, int fd, UploadFile *files,
                            Error *error) {
    off_t offset = 0;
    for (int i = 0; i < record->file_count; i++) {
        Span stored;
        if (!library_open_file(library, record, i, &stored, error))
            return false;
        bool copied = check_original(record, i, stored, error) && span_copy(stored, fd, error);
        file_close(&stored.fd);
        if (!copied)
            return false;
        files[i] = (UploadFile){"", (char *)record->files[i].name, {fd, offset, stored.size}};
        offset += (off_t)stored.size;
    }
    return true;
}

static bool decode_originals(Library *library, const Record *record, UploadFile *files,
                             Chain *chain, Error *error) {
    FoundSky sky = {.name = "", .files = files, .file_count = record->file_count, .usable = true};
    const Arrangement *decided = &record->arrangement;
    PreparedSky prepared;
    Reservation slot = {0};
    bool planned = reserve_decoder(library, &slot, error) &&
                   decoder_plan(library->decoder, &sky, decided, error);
    reservation_release(&slot);
    if (planned &&
        decode_chain(library, &sky, &(AssembleOptions){0}, decided, &prepared, chain, error))
        return true;
    // These files were taken once, so whoever asks for a picture now is not to blame.
    if (error_status(error->code) < 500)
        error_set(error, ERROR_INTERNAL, NULL, "decoding the sky %s again: %s", record->id,
                  error->detail);
    return false;
}

bool restore_chain(Library *library, const Record *record, Chain *chain, Error *error) {
    size_t bytes = 0;
    for (int i = 0; i < record->file_count; i++)
        bytes += record->files[i].bytes;
    Reservation memory;
    if (!library_reserve(library, bytes, &memory, error))
        return false;
    // In memory, so that a full disk fails no picture.
    int fd = memfd_create("originals", MFD_CLOEXEC);
    UploadFile files[FACE_COUNT];
    bool restored = (fd >= 0 || fail_errno(error, "making a memory file")) &&
                    fetch_originals(library, record, fd, files, error) &&
                    decode_originals(library, record, files, chain, error);
    file_close(&fd);
    reservation_release(&memory);
    return restored;
}
