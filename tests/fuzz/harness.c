#include "tests/fuzz/harness.h"

#include <glib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);

static const char *seed_folder;

void fuzz_seed(Bytes seed) {
    static int count;
    g_autofree char *path = g_strdup_printf("%s/seed-%d", seed_folder, ++count);
    if (!g_file_set_contents_full(path, seed.size ? (const char *)seed.data : "", (gssize)seed.size,
                                  G_FILE_SET_CONTENTS_NONE, 0644, NULL))
        g_error("cannot write %s", path);
}

void fuzz_seed_buffer(Buffer seed) {
    fuzz_seed(buffer_bytes(&seed));
    buffer_free(&seed);
}

// libFuzzer calls this before it reads its corpus.
int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
    seed_folder = g_getenv("FUZZ_SEED_FOLDER");
    if (seed_folder)
        fuzz_make_seeds();
    return 0;
}
