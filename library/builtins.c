// Gives the computed skies a record and levels, like any other.
#include "library/internal.h"

#include <sys/mman.h>
#include <unistd.h>

#include "sky/levels.h"
#include "sky/material_fields.h"

// A copy this small is enough to choose the best view, and quick to paint.
enum { STUDY_SIZE = 64 };

static bool describe(const Builtin *builtin, Record *record, Error *error) {
    g_autofree Texel *texels = g_malloc(chain_bytes(STUDY_SIZE));
    Cube cube = {.size = STUDY_SIZE, .texels = texels};
    builtin->paint(&cube);
    *record = (Record){
        .created = "1970-01-01T00:00:00Z",
        .builtin = builtin,
        .arrangement = {.layout = LAYOUT_FACES, .face_size = builtin->face_size},
        .material = material_default(),
    };
    g_strlcpy(record->id, builtin->id, sizeof record->id);
    record_seal(record);
    return chain_build(&cube, error) && look_find(&cube, &record->look, error);
}

bool builtin_record(Library *library, const Builtin *builtin, Record *record, Error *error) {
    pthread_mutex_lock(&library->builtins_lock);
    const Record *known = g_hash_table_lookup(library->builtins, builtin->id);
    if (known)
        *record = *known;
    bool described = known || describe(builtin, record, error);
    if (described && !known)
        g_hash_table_insert(library->builtins, (char *)builtin->id,
                            g_memdup2(record, sizeof *record));
    pthread_mutex_unlock(&library->builtins_lock);
    return described;
}

bool builtin_chain(Library *library, const Builtin *builtin, Chain *chain, Error *error) {
    size_t bytes = chain_bytes(builtin->face_size);
    if (!library_reserve(library, bytes, &chain->memory, error))
        return false;
    chain->fd = memfd_create("levels", MFD_CLOEXEC);
    Cube cube = {.size = builtin->face_size, .texels = MAP_FAILED};
    if (chain->fd >= 0 && ftruncate(chain->fd, (off_t)bytes) == 0)
        cube.texels = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, chain->fd, 0);
    if (cube.texels == MAP_FAILED)
        return fail_errno(error, "making room for the sky %s", builtin->id);
    builtin->paint(&cube);
    bool built = chain_build(&cube, error);
    munmap(cube.texels, bytes);
    return built;
}
