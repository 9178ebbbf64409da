#include "image/readers/reader.h"

#include <inttypes.h>

bool header_set_size(Header *header, int64_t width, int64_t height, Error *error) {
    if (width < 1 || height < 1)
        return fail_damaged(error, "it gives its size as %" PRId64 "x%" PRId64, width, height);
    if (width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE || width * height > MAX_IMAGE_TEXELS)
        return fail(error, ERROR_TOO_LARGE, NULL,
                    "is %" PRId64 "x%" PRId64 ", far larger than a sky may be: scale it down",
                    width, height);
    header->info.width = (int)width;
    header->info.height = (int)height;
    return true;
}
