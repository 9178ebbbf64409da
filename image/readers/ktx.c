// KTX 1, which names its pixels as OpenGL does. Each level holds its length and then its faces.
#include <glib.h>

#include "image/readers/texture.h"

// The header's numbers, in order.
enum {
    ENDIANNESS,
    GL_TYPE,
    TYPE_SIZE,
    GL_FORMAT,
    INTERNAL_FORMAT,
    BASE_FORMAT,
    WIDTH,
    HEIGHT,
    DEPTH,
    LAYERS,
    FACES,
    LEVELS,
    METADATA_BYTES,
    FIELD_COUNT
};
enum { UNSIGNED_BYTE = 0x1401, UNSIGNED_SHORT = 0x1403, FLOAT = 0x1406 };
enum { HALF_FLOAT = 0x140B, HALF_FLOAT_OES = 0x8D61, RGBA_BYTES_REVERSED = 0x8367 };

static const char signature[12] = "\xABKTX 11\xBB\r\n\x1A\n";

static const struct {
    uint32_t gl_format;
    int stored, shown; // channels
    bool blue_first;
} channel_orders[] = {
    {0x1903, 1, 1, false}, // RED
    {0x1909, 1, 1, false}, // LUMINANCE
    {0x190A, 2, 1, false}, // LUMINANCE_ALPHA
    {0x8227, 2, 2, false}, // RG
    {0x1907, 3, 3, false}, // RGB
    {0x8C40, 3, 3, false}, // SRGB
    {0x1908, 4, 3, false}, // RGBA
    {0x8C42, 4, 3, false}, // SRGB_ALPHA
    {0x80E0, 3, 3, true},  // BGR
    {0x80E1, 4, 3, true},  // BGRA
};

typedef struct {
    Texture texture;
    bool big_endian;
    Bytes metadata, levels;
} Ktx;

static bool sniff(Bytes start) {
    return bytes_start_with(start, signature, sizeof signature);
}

static bool take_number(const Ktx *ktx, Bytes *rest, uint32_t *number) {
    Bytes bytes;
    if (!take_bytes(rest, 4, &bytes))
        return false;
    *number = ktx->big_endian ? big32(bytes.data) : little32(bytes.data);
    return true;
}

// For the types that give each channel a number of its own.
static bool find_plain_format(uint32_t type, uint32_t gl_format, PixelFormat *format) {
    size_t row = 0;
    while (row < G_N_ELEMENTS(channel_orders) && channel_orders[row].gl_format != gl_format)
        row++;
    if (row == G_N_ELEMENTS(channel_orders))
        return false;
    int stored = channel_orders[row].stored, shown = channel_orders[row].shown;
    bool blue_first = channel_orders[row].blue_first;
    *format = (PixelFormat){PIXELS_MASKED, stored, shown, 1, 1, .masks = {0xFF, 0xFF, 0xFF}};
    if (type == UNSIGNED_BYTE || type == RGBA_BYTES_REVERSED) {
        for (int channel = 0; channel < 3 && shown > 1; channel++)
            format->masks[blue_first ? 2 - channel : channel] = 0xFFu << 8 * channel;
        return true;
    }
    format->kind = type == FLOAT            ? PIXELS_FLOATS
                   : type == UNSIGNED_SHORT ? PIXELS_SHORTS
                                            : PIXELS_HALVES;
    format->bytes *= type == FLOAT ? 4 : 2;
    return !blue_first && (type == FLOAT || type == UNSIGNED_SHORT || type == HALF_FLOAT ||
                           type == HALF_FLOAT_OES);
}

// The type and format say how plain pixels are stored, whatever the internal format is. But some
// writers give only that.
static bool find_format(const uint32_t *fields, PixelFormat *format) {
    bool internal = pixel_format_find(NAMED_BY_OPENGL, fields[INTERNAL_FORMAT], format);
    if (internal && (pixel_format_has_blocks(format) || fields[GL_TYPE] == 0))
        return true;
    return pixel_format_find(NAMED_BY_OPENGL, fields[GL_TYPE], format) ||
           find_plain_format(fields[GL_TYPE], fields[GL_FORMAT], format);
}

static bool parse(Bytes file, Ktx *ktx, Error *error) {
    take_bytes(&file, sizeof signature, NULL);
    *ktx = (Ktx){.big_endian = bytes_start_with(file, "\4\3\2\1", 4)};
    uint32_t fields[FIELD_COUNT];
    for (int i = 0; i < FIELD_COUNT; i++)
        if (!take_number(ktx, &file, &fields[i]))
            return fail_ends_early(error);
    if (!take_bytes(&file, fields[METADATA_BYTES], &ktx->metadata))
        return fail_ends_early(error);
    ktx->levels = file;
    ktx->texture = (Texture){.width = fields[WIDTH],
                             .height = MAX(fields[HEIGHT], 1),
                             .depth = fields[DEPTH],
                             .layers = fields[LAYERS],
                             .faces = fields[FACES],
                             .levels = fields[LEVELS]};
    PixelFormat *format = &ktx->texture.format;
    if (!find_format(fields, format))
        return fail_pixel_format(error, "OpenGL format 0x%04X", fields[INTERNAL_FORMAT]);
    uint32_t type_size = fields[TYPE_SIZE];
    if (ktx->big_endian && (type_size == 2 || type_size == 4) && format->bytes % type_size == 0)
        format->swapped_bytes = (int)type_size;
    return texture_check(&ktx->texture, error);
}

static bool read_header(Bytes file, Header *header, Error *error) {
    Ktx ktx;
    if (!parse(file, &ktx, error))
        return false;
    header->orientation = texture_orientation(ktx.metadata, ktx.big_endian);
    return texture_describe(&ktx.texture, header, error);
}

// The least that they take. Their own lengths are not read: writers get those of padded ones wrong.
static size_t smaller_levels_bytes(const Texture *texture) {
    size_t size = 0;
    for (uint32_t level = 1; level < texture->levels; level++)
        size += sizeof(uint32_t) + texture->faces * texture_level_bytes(texture, level, 1);
    return size;
}

// The first level's length tells whether the writer padded its rows, as it should, and whether it
// counted one face, as it should for a cube, or all of them, as it should for an array.
static bool decode(Bytes file, BlockDecoder *blocks, Image *into, Error *error) {
    Ktx ktx;
    uint32_t length;
    if (!parse(file, &ktx, error))
        return false;
    const Texture *texture = &ktx.texture;
    Bytes pixels = ktx.levels;
    if (!take_number(&ktx, &pixels, &length))
        return fail_ends_early(error);
    for (int alignment = 4; alignment >= 1; alignment -= 3) {
        size_t face = texture_level_bytes(texture, 0, alignment);
        if (length != face && length != face * texture->faces)
            continue;
        size_t stride = length == face ? face + -face % 4 : face;
        if (pixels.size < stride * (texture->faces - 1) + face + smaller_levels_bytes(texture))
            return fail_ends_early(error);
        return texture_decode(texture, pixels.data, stride, alignment, blocks, into, error);
    }
    return fail_damaged(error, "a level of %u bytes does not fit its size and format", length);
}

const Reader ktx_reader = {"KTX", "a KTX file", sniff, read_header, decode};
