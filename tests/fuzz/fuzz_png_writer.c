// Whatever the pixels, libpng must read back exactly what was written.

#include "tests/fuzz/harness.h"
#include "tests/support/check.h"
#include "tests/support/encoding.h"
#include "tests/support/pictures.h"

enum { MAX_PIXELS = 100000 }; // more than one band holds

// An input is this, and then a script.
typedef struct {
    uint16_t width;
    uint8_t height, strip; // each less one
    uint16_t alpha;
} Shape;

// The script, repeated as needed, gives each byte's step from the pixel to its left, which is what
// the compressor sees. A zero there is followed by how many more zeros to add.
static void paint(const Picture *picture, int channels, Bytes script) {
    size_t at = 0;
    int zeros = 0;
    for (int i = 0; i < picture->width * picture->height; i++) {
        uint8_t *pixel = picture->rgba + 4 * i;
        for (int channel = 0; channel < channels; channel++) {
            uint8_t step = 0;
            if (zeros > 0)
                zeros--;
            else if ((step = script.data[at++ % script.size]) == 0)
                zeros = script.data[at++ % script.size];
            pixel[channel] = step + (i % picture->width ? pixel[channel - 4] : 0);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Shape shape;
    if (size <= sizeof shape)
        return 0;
    memcpy(&shape, data, sizeof shape);
    EncodeOptions options = {.width = 1 + shape.width % 8192, .alpha = shape.alpha & 1};
    options.height = MIN(1 + shape.height, MAX_PIXELS / options.width);
    g_auto(Picture) picture = picture_new(options.width, options.height);
    paint(&picture, options.alpha ? 4 : 3, (Bytes){data + sizeof shape, size - sizeof shape});

    Buffer file = encode_in_strips(&options, picture.rgba, 1 + shape.strip);
    g_auto(Picture) decoded = picture_decode(buffer_bytes(&file));
    buffer_free(&file);
    if (decoded.width != picture.width || decoded.height != picture.height ||
        memcmp(decoded.rgba, picture.rgba, (size_t)picture.width * picture.height * 4) != 0)
        abort();
    return 0;
}

void fuzz_make_seeds(void) {
    const Shape shapes[] = {{0}, {6, 4, 1, true}, {63, 63, 15, false}, {340, 255, 63, true}};
    const char scripts[][8] = {{0}, {1, -1, 2, 1, -2, 1, 7, -1}, {9, 0, 40, -9, 0, -1, 0, 3}};
    for (size_t shape = 0; shape < G_N_ELEMENTS(shapes); shape++) {
        for (size_t script = 0; script < G_N_ELEMENTS(scripts); script++) {
            uint8_t seed[sizeof(Shape) + sizeof *scripts];
            memcpy(seed, &shapes[shape], sizeof(Shape));
            memcpy(seed + sizeof(Shape), scripts[script], sizeof *scripts);
            fuzz_seed((Bytes){seed, sizeof seed});
        }
    }
}
