// From uploaded files to a sky that is ready to draw or to commit.
#include "library/internal.h"

#include <stdio.h>
#include <string.h>

#include "sky/levels.h"

bool library_survey(Library *library, const UploadFile *files, int count,
                    const AssembleOptions *options, Survey *survey, Error *error) {
    Reservation slot;
    if (!reserve_decoder(library, &slot, error))
        return false;
    bool surveyed = decoder_survey(library->decoder, files, count, options, survey, error);
    reservation_release(&slot);
    return surveyed;
}

bool decode_chain(Library *library, const FoundSky *found, const AssembleOptions *options,
                  const Arrangement *decided, PreparedSky *prepared, Chain *chain, Error *error) {
    Reservation slot;
    if (!reserve_decoder(library, &slot, error))
        return false;
    bool decoded =
        library_reserve(library, decoder_peak_bytes(&found->plan), &chain->memory, error) &&
        decoder_prepare(library->decoder, found, options, decided, prepared, error);
    reservation_release(&slot);
    if (decoded) {
        chain->fd = prepared->chain;
        reservation_shrink(&chain->memory, chain_bytes(found->plan.face_size));
    }
    return decoded;
}

// Without its folders, which may be those of Windows.
static const char *base_name(const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}

// Whether each file has a name of its own that can stand in a URL.
static bool names_serve(const FoundSky *found) {
    for (int i = 0; i < found->file_count; i++) {
        const char *name = base_name(found->files[i].name);
        if (!name[strspn(name, ".")] || strlen(name) > MAX_FILE_NAME_BYTES)
            return false;
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(name, base_name(found->files[earlier].name)) == 0)
                return false;
    }
    return true;
}

// The face that a file became, or the layout of one that became them all.
static const char *role_of_file(const Record *record, int index) {
    for (Face face = 0; face < FACE_COUNT && record->file_count > 1; face++)
        if (record->arrangement.faces[face].file == index)
            return face_name(face);
    return layout_names[record->arrangement.layout];
}

static void name_files(const FoundSky *found, Record *record) {
    bool keep = names_serve(found);
    for (int i = 0; i < found->file_count; i++) {
        RecordFile *file = &record->files[i];
        const char *name = base_name(found->files[i].name), *extension = strrchr(name, '.');
        if (keep)
            g_strlcpy(file->name, name, sizeof file->name);
        else
            snprintf(file->name, sizeof file->name, "%s%s", role_of_file(record, i),
                     extension && extension[1] && strlen(extension) <= 8 ? extension : "");
    }
}

static bool hash_files(const FoundSky *found, NewSky *sky, Error *error) {
    for (int i = 0; i < found->file_count; i++) {
        Bytes bytes;
        sky->originals[i] = found->files[i].span;
        if (!span_map(sky->originals[i], &bytes, error))
            return false;
        sky->record.files[i] = (RecordFile){.bytes = bytes.size, .sha256 = digest_sha256(bytes)};
        span_unmap(&bytes);
    }
    return true;
}

bool library_prepare(Library *library, const FoundSky *found, const AssembleOptions *options,
                     const Material *material, NewSky *sky, Error *error) {
    if (!found->usable) {
        *error = found->error;
        return false;
    }
    if (found->file_count > FACE_COUNT)
        return fail(error, ERROR_INTERNAL, NULL, "a sky has %d files", found->file_count);
    *sky = (NewSky){.record = {.file_count = found->file_count, .material = *material},
                    .chain.fd = -1};
    PreparedSky prepared;
    if (!hash_files(found, sky, error) ||
        !decode_chain(library, found, options, NULL, &prepared, &sky->chain, error)) {
        new_sky_free(sky);
        return false;
    }
    sky->record.arrangement = prepared.arrangement;
    sky->record.findings = prepared.findings;
    sky->record.look = prepared.look;
    name_files(found, &sky->record);
    record_seal(&sky->record);
    return true;
}

void new_sky_free(NewSky *sky) {
    chain_free(&sky->chain);
}
