#include "image/readers/pixels.h"

#include <ImfCRgbaFile.h>
#include <glib.h>

#include "image/readers/reader.h"

enum { RUN = 256, MAX_PIXEL_BYTES = 16, ASTC_PLAIN_BLOCK = 0x1FC, ASTC_MODE_BITS = 0x3FF };

#define MAGENTA 0xFFFF00FFu

static void convert_masked(const PixelFormat *format, const uint8_t *data, int count,
                           Texel *texels) {
    uint32_t words[RUN];
    for (int i = 0; i < count; i++) {
        words[i] = 0;
        for (int byte = 0; byte < format->bytes; byte++)
            words[i] |= (uint32_t)*data++ << 8 * byte;
        texels[i] = TEXEL_OPAQUE;
    }
    for (int channel = 0; channel < 3; channel++) {
        uint32_t mask = format->masks[channel];
        float scale = mask ? 255 / (float)mask : 0;
        for (int i = 0; i < count; i++)
            texels[i] |= (Texel)((float)(words[i] & mask) * scale + 0.5f) << 8 * channel;
    }
}

// Channel `index` of a pixel. The small floats are halves that lack a sign and some last bits.
static float channel_of(PixelKind kind, const uint8_t *pixel, int index) {
    float value;
    switch (kind) {
    case PIXELS_R11_G11_B10:
        return ImfHalfToFloat(index < 2 ? (little32(pixel) >> 11 * index & 0x7FF) << 4
                                        : little32(pixel) >> 22 << 5);
    case PIXELS_HALVES:
        return ImfHalfToFloat(little16(pixel + 2 * index));
    case PIXELS_SHORTS:
        return srgb_to_light((float)little16(pixel + 2 * index) / UINT16_MAX);
    default:
        memcpy(&value, pixel + 4 * index, sizeof value);
        return value;
    }
}

static void convert_channels(const PixelFormat *format, const uint8_t *data, int count,
                             Texel *texels) {
    float light[RUN][4] = {0};
    for (int i = 0; i < count; i++, data += format->bytes)
        for (int channel = 0; channel < (format->channels == 2 ? 2 : 3); channel++)
            light[i][channel] = channel_of(format->kind, data, format->channels > 1 ? channel : 0);
    texels_from_light(light[0], count, pixel_format_is_hdr(format), texels);
}

// Of at most RUN pixels.
static void convert_run(const PixelFormat *format, const uint8_t *data, int count, Texel *texels) {
    if (format->kind == PIXELS_RGB9_E5)
        memcpy(texels, data, count * sizeof *texels);
    else if (format->kind == PIXELS_MASKED)
        convert_masked(format, data, count, texels);
    else
        convert_channels(format, data, count, texels);
}

static void convert_swapped_run(const PixelFormat *format, const uint8_t *data, int count,
                                Texel *texels) {
    uint8_t swapped[RUN * MAX_PIXEL_BYTES] = {0};
    for (int i = 0; i < count * format->bytes; i++)
        swapped[i] = data[i ^ (format->swapped_bytes - 1)];
    convert_run(format, swapped, count, texels);
}

static bool is_magenta(const Image *image, int left, int top, int width, int height) {
    for (int y = top; y < MIN(top + height, image->height); y++)
        for (int x = left; x < MIN(left + width, image->width); x++)
            if (image->texels[texel_count(image->width, y) + x] != MAGENTA)
                return false;
    return true;
}

// An ASTC decoder paints magenta the blocks that it cannot read, and HDR ones are among those. A
// picture's own magenta comes in blocks that are marked as being of one colour.
static bool has_unread_blocks(const PixelFormat *format, const uint8_t *block, const Image *image) {
    size_t unread = 0, all = 0;
    for (int y = 0; y < image->height; y += format->block_height)
        for (int x = 0; x < image->width; x += format->block_width, block += format->bytes, all++)
            unread += (little16(block) & ASTC_MODE_BITS) != ASTC_PLAIN_BLOCK &&
                      is_magenta(image, x, y, format->block_width, format->block_height);
    return unread > all / 100;
}

static bool decode_blocks(const PixelFormat *format, const uint8_t *data, BlockDecoder *blocks,
                          Image *into, Error *error) {
    Bytes bytes = {data, pixel_picture_bytes(format, into->width, into->height, 1)};
    if (!blocks(format->gl_format, bytes, into, error))
        return fail(error, error->code, NULL, "could not be expanded: %s", error->detail);
    if (pixel_format_is_astc(format) && has_unread_blocks(format, data, into))
        return fail_unsupported(error,
                                "holds HDR or broken ASTC blocks: save it as BC6H or floats");
    if (format->channels == 1)
        for (size_t i = 0; i < texel_count(into->width, into->height); i++)
            into->texels[i] = (into->texels[i] & 255) * 0x010101 | TEXEL_OPAQUE;
    return true;
}

bool pixels_decode(const PixelFormat *format, const uint8_t *data, int alignment,
                   BlockDecoder *blocks, Image *into, Error *error) {
    if (pixel_format_has_blocks(format))
        return decode_blocks(format, data, blocks, into, error);
    size_t stride = pixel_row_bytes(format, into->width, alignment);
    for (int y = 0; y < into->height; y++)
        for (int x = 0; x < into->width; x += RUN)
            (format->swapped_bytes ? convert_swapped_run : convert_run)(
                format, data + y * stride + x * format->bytes, MIN(RUN, into->width - x),
                into->texels + texel_count(into->width, y) + x);
    return true;
}
