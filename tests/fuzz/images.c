#include "tests/fuzz/images.h"

#include "image/readers/pixel_format.h"
#include "tests/support/decoding.h"

enum { MAX_TEXELS = 1 << 16 };

// In place of Mesa, it touches all that Mesa would.
static bool touch_blocks(unsigned gl_format, Bytes blocks, Image *into,
                         G_GNUC_UNUSED Error *error) {
    PixelFormat format;
    g_assert(pixel_format_find(NAMED_BY_OPENGL, gl_format, &format));
    g_assert(blocks.size == pixel_picture_bytes(&format, into->width, into->height, 1));
    memset(into->texels, blocks.data[0] ^ blocks.data[blocks.size - 1],
           sizeof(Texel) * into->width * into->height);
    return true;
}

void fuzz_image(Bytes input, const Reader *reader) {
    ImageInfo info;
    Error error;
    if (!reader->sniff(input) || !image_read_info(input, &info, &error))
        return;
    g_assert(info.width > 0 && info.height > 0 && (!info.cubemap || info.height == 6 * info.width));
    size_t count = (size_t)info.width * info.height;
    if (count > MAX_TEXELS)
        return;
    g_autofree Texel *texels = g_new(Texel, count);
    if (!image_decode(input, &info, touch_blocks, texels, &error))
        g_assert(error_status(error.code) < 500 && g_utf8_validate(error.detail, -1, NULL));
}

void fuzz_seed_textures(int first, int last) {
    g_auto(Picture) picture = sample_cube(3);
    for (int container = first; container <= last; container++)
        for (int pixels = 0; pixels < TEXTURE_PIXELS_COUNT; pixels++)
            for (int cube = 0; cube < 2 && container_can_hold(container, pixels); cube++)
                fuzz_seed_buffer(
                    picture_to_texture(&picture, (TextureOptions){container, pixels, cube, 2 * cube,
                                                                  cube ? NULL : "ru"}));
}
