#include "tests/fuzz/images.h"
#include "tests/support/decoding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_image((Bytes){data, size}, &radiance_reader);
    return 0;
}

void fuzz_make_seeds(void) {
    static const char *const headers[] = {
        NULL,
        "#?RGBE\r\nEXPOSURE=2.5\r\nCOLORCORR=1 2 3\r\n\r\n+Y 3 -X 12\r\n",
        "#?other\nFORMAT=32-bit_rle_xyze\n\n# a remark\n+X 3 -Y 12\n",
    };
    g_auto(Picture) picture = sample_picture(12, 3);
    g_auto(LightPicture) light = light_of_picture(&picture);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(headers); i++)
        fuzz_seed_buffer(light_to_radiance(&light, (RadianceOptions){i % 2, headers[i / 2]}));
    fuzz_seed(bytes_of_text("#?RGBE\n\n-Y 1 +X 258\nabc\x80\1\1\1\1\1\1\1\1"));
}
