// DirectDraw Surface, with the old header or the DX10 one. Each face is followed by its own levels.
#include <glib.h>

#include "image/readers/texture.h"

// Where the fields are, from the start of the file.
enum {
    AT_FLAGS = 8,
    AT_HEIGHT = 12,
    AT_WIDTH = 16,
    AT_DEPTH = 24,
    AT_LEVELS = 28,
    AT_PIXEL_FLAGS = 80,
    AT_FOURCC = 84,
    AT_BITS = 88,
    AT_MASKS = 92,
    AT_CAPS2 = 112,
    HEADER_BYTES = 128,
    AT_DXGI = 128,
    AT_DIMENSION = 132,
    AT_MISC = 136,
    AT_ARRAY_SIZE = 140,
    DX10_BYTES = 20,
};
enum { HAS_LEVELS = 0x20000, HAS_FOURCC = 0x4, HAS_RGB = 0x40, HAS_LUMINANCE = 0x20000 };
enum { CUBE = 0x200, CUBE_FACES = 0xFC00, VOLUME = 0x200000, DX10_CUBE = 0x4, DX10_VOLUME = 4 };

typedef struct {
    Texture texture;
    Bytes pixels;
    bool levels_declared;
} Dds;

static bool sniff(Bytes start) {
    // The header's size tells it from text; some old writers give 24, or the magic again.
    return start.size >= 8 && bytes_start_with(start, "DDS ", 4) &&
           (little32(start.data + 4) < 256 || memcmp(start.data + 4, "DDS ", 4) == 0);
}

static bool parse_masks(const uint8_t *file, PixelFormat *format, Error *error) {
    uint32_t flags = little32(file + AT_PIXEL_FLAGS), bits = little32(file + AT_BITS), all = 0;
    *format = (PixelFormat){PIXELS_MASKED, (int)(bits / 8), 3, 1, 1, .masks = {0}};
    for (int channel = 0; channel < 3; channel++) {
        format->masks[channel] =
            little32(file + AT_MASKS + (flags & HAS_LUMINANCE ? 0 : 4 * channel));
        all |= format->masks[channel];
    }
    if (!(flags & (HAS_RGB | HAS_LUMINANCE)) || bits % 8 || bits == 0 || bits > 32 ||
        (uint32_t)((uint64_t)all << (32 - bits)) == 0)
        return fail_pixel_format(error, "%u bits with no colour in them", bits);
    if (all == format->masks[0])
        format->masks[1] = format->masks[2] = all; // one channel is grey
    return true;
}

static bool parse_fourcc(const uint8_t *file, PixelFormat *format, Error *error) {
    uint32_t number = little32(file + AT_FOURCC);
    if (pixel_format_find(NAMED_BY_FOURCC, number, format))
        return true;
    if (number < 256)
        return fail_pixel_format(error, "Direct3D format %u", number);
    g_autofree char *code = g_strndup((const char *)file + AT_FOURCC, 4);
    return fail_pixel_format(error, "FourCC %s",
                             g_strcanon(code, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '?'));
}

static bool parse_dx10(const uint8_t *file, Dds *dds, Error *error) {
    if (!take_bytes(&dds->pixels, DX10_BYTES, NULL))
        return fail_ends_early(error);
    Texture *texture = &dds->texture;
    if (little32(file + AT_MISC) & DX10_CUBE)
        texture->faces = 6;
    if (little32(file + AT_DIMENSION) == DX10_VOLUME)
        texture->depth = little32(file + AT_DEPTH);
    // It should count cubes, but some writers count their faces.
    uint32_t array_size = little32(file + AT_ARRAY_SIZE), number = little32(file + AT_DXGI);
    texture->layers = array_size == texture->faces ? 1 : array_size;
    return pixel_format_find(NAMED_BY_DXGI, number, &texture->format) ||
           fail_pixel_format(error, "DXGI format %u", number);
}

static bool parse(Bytes file, Dds *dds, Error *error) {
    const uint8_t *at = file.data;
    if (!take_bytes(&file, HEADER_BYTES, NULL))
        return fail_ends_early(error);
    uint32_t caps = little32(at + AT_CAPS2), named_faces = __builtin_popcount(caps & CUBE_FACES);
    *dds = (Dds){.texture = {.width = little32(at + AT_WIDTH),
                             .height = little32(at + AT_HEIGHT),
                             .depth = caps & VOLUME ? little32(at + AT_DEPTH) : 1,
                             .faces = named_faces   ? named_faces
                                      : caps & CUBE ? 6
                                                    : 1,
                             .levels = little32(at + AT_LEVELS)},
                 .pixels = file,
                 .levels_declared = little32(at + AT_FLAGS) & HAS_LEVELS};
    PixelFormat *format = &dds->texture.format;
    bool parsed = !(little32(at + AT_PIXEL_FLAGS) & HAS_FOURCC) ? parse_masks(at, format, error)
                  : memcmp(at + AT_FOURCC, "DX10", 4) == 0      ? parse_dx10(at, dds, error)
                                                                : parse_fourcc(at, format, error);
    return parsed && texture_check(&dds->texture, error);
}

static bool read_header(Bytes file, Header *header, Error *error) {
    Dds dds;
    return parse(file, &dds, error) && texture_describe(&dds.texture, header, error);
}

typedef struct {
    uint32_t levels;
    int alignment; // of rows
} Packing;

static size_t face_bytes(const Texture *texture, Packing packing) {
    size_t size = 0;
    for (uint32_t level = 0; level < packing.levels; level++)
        size += texture_level_bytes(texture, level, packing.alignment);
    return size;
}

// Old writers pad their rows, or leave a count of levels that their flags disown. So another
// reading of the header wins if it accounts for the file's length exactly and the plain one does
// not.
static Packing find_packing(const Dds *dds) {
    const Texture *texture = &dds->texture;
    Packing readings[] = {
        {texture->levels, 1}, {texture->levels, 4}, {1, 1}, {texture_full_levels(texture), 1}};
    for (size_t i = 0; i < (dds->levels_declared ? 2 : G_N_ELEMENTS(readings)); i++)
        if (face_bytes(texture, readings[i]) * texture->faces == dds->pixels.size)
            return readings[i];
    return readings[0];
}

static bool decode(Bytes file, BlockDecoder *blocks, Image *into, Error *error) {
    Dds dds;
    if (!parse(file, &dds, error))
        return false;
    Packing packing = find_packing(&dds);
    size_t stride = face_bytes(&dds.texture, packing);
    if (dds.pixels.size < stride * dds.texture.faces)
        return fail_ends_early(error);
    return texture_decode(&dds.texture, dds.pixels.data, stride, packing.alignment, blocks, into,
                          error);
}

const Reader dds_reader = {"DDS", "a DDS file", sniff, read_header, decode};
