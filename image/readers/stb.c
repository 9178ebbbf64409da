#include "image/readers/stb.h"

#include <limits.h>
#include <stdlib.h>

#include "image/readers/samples.h"
#include "image/readers/unpack.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_ZLIB
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS MAX_IMAGE_SIDE
// Zeroed, so that no fault in it can show the heap as pixels.
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC realloc
#define STBI_FREE free
// Some of what it declares is left out above, and the rest of this file uses little of it.
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

// Stands in for stb_image's own inflater, which is slow, ignores the checksum and grows its output
// without limit. `guess` is exact but for interlacing, which adds under four bytes to each row.
static char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *stream, int stream_size,
                                                          int guess, int *inflated_size,
                                                          int has_header) {
    size_t size = (size_t)guess + 4 * MAX_IMAGE_SIDE;
    char *inflated = guess > 0 && size <= INT_MAX ? malloc(size) : NULL;
    if (!inflated)
        return (char *)stbi__errpuc("outofmem", "Out of memory");
    if (!has_header || !inflate_zlib((Bytes){(uint8_t *)stream, stream_size}, inflated, &size)) {
        free(inflated);
        return (char *)stbi__errpuc("zlib", "its pixels do not decompress");
    }
    *inflated_size = (int)size;
    return inflated;
}

static bool explain_failure(Error *error) {
    const char *reason = stbi_failure_reason();
    if (reason && (strcmp(reason, "Out of memory") == 0 || strstr(reason, "large")))
        return fail_no_memory(error);
    return fail_damaged(error, "%s", reason ? reason : "its pixels cannot be read");
}

bool stb_decode(Bytes file, Bytes profile, Image *into, Error *error) {
    if (file.size > INT_MAX)
        return fail_no_memory(error);
    int size = (int)file.size, width = 0, height = 0, channels = 0;
    bool wide = stbi_is_16_bit_from_memory(file.data, size);
    void *data =
        wide ? (void *)stbi_load_16_from_memory(file.data, size, &width, &height, &channels, 0)
             : (void *)stbi_load_from_memory(file.data, size, &width, &height, &channels, 0);
    if (!data)
        return explain_failure(error);
    bool as_declared = width == into->width && height == into->height;
    if (as_declared)
        samples_to_texels(
            &(Samples){data, channels < 3 ? MODEL_GREY : MODEL_RGB, channels, wide, profile}, into);
    stbi_image_free(data);
    return as_declared || fail_damaged(error, "it gives two different sizes");
}
