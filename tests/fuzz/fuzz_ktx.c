#include "tests/fuzz/images.h"
#include "tests/support/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_image((Bytes){data, size}, &ktx_reader);
    fuzz_image((Bytes){data, size}, &ktx2_reader);
    return 0;
}

void fuzz_make_seeds(void) {
    fuzz_seed_textures(IN_KTX, IN_KTX2_ZLIB);
}
