#include "image/readers/texture.h"

#include <glib.h>

#include "base/parallel.h"

// A smaller band is not worth a thread, or the code that Mesa compiles for each thread.
enum { LEAST_BAND_TEXELS = 1 << 19, MAX_BANDS = 4 };

// A flat texture is often one of six, which are already read side by side.
static int most_bands(const Texture *texture) {
    return texture->faces == 6 ? MIN(parallel_width(), MAX_BANDS) : 1;
}

bool texture_check(Texture *texture, Error *error) {
    if (!header_set_size(&(Header){0}, texture->width, texture->height, error))
        return false;
    bool square = texture->width == texture->height;
    if (texture->layers == 6 && texture->faces <= 1 && square)
        texture->faces = 6; // a cube from a writer that knows only arrays
    else if (texture->layers > 1)
        return fail_unsupported(error, "holds an array of %u textures: save one sky to a file",
                                texture->layers);
    if (texture->depth > 1)
        return fail_unsupported(error, "holds a volume texture: save a cubemap or a flat picture");
    texture->faces = MAX(texture->faces, 1);
    texture->levels = MAX(texture->levels, 1);
    if (texture->faces != 1 && texture->faces != 6)
        return fail(error, ERROR_BAD_IMAGE, NULL, "holds %u faces, not a cube's six",
                    texture->faces);
    if (texture->faces == 6 && !square)
        return fail_damaged(error, "its faces are %ux%u, not square", texture->width,
                            texture->height);
    if (texture->levels > texture_full_levels(texture))
        return fail_damaged(error, "it claims %u levels", texture->levels);
    return true;
}

bool texture_describe(const Texture *texture, Header *header, Error *error) {
    ImageInfo *info = &header->info;
    info->hdr = pixel_format_is_hdr(&texture->format);
    info->cubemap = texture->faces == 6;
    info->needs_blocks = info->lossy = pixel_format_has_blocks(&texture->format);
    info->working_bytes = info->needs_blocks ? most_bands(texture) * BLOCK_DECODER_BYTES : 0;
    return header_set_size(header, texture->width, (int64_t)texture->height * texture->faces,
                           error);
}

uint32_t texture_full_levels(const Texture *texture) {
    return g_bit_storage(MAX(texture->width, texture->height));
}

size_t texture_level_bytes(const Texture *texture, uint32_t level, int alignment) {
    return pixel_picture_bytes(&texture->format, MAX(texture->width >> level, 1),
                               MAX(texture->height >> level, 1), alignment);
}

typedef struct {
    const PixelFormat *format;
    const uint8_t *data;
    int alignment;
    BlockDecoder *blocks;
    Image into;
    bool read;
    Error error;
} Band;

static void decode_band(void *bands, int index) {
    Band *band = (Band *)bands + index;
    band->read = pixels_decode(band->format, band->data, band->alignment, band->blocks, &band->into,
                               &band->error);
}

bool texture_decode_rows(const Texture *texture, const uint8_t *data, int alignment,
                         BlockDecoder *blocks, const Image *into, Error *error) {
    const PixelFormat *format = &texture->format;
    int worthwhile = (int)(texel_count(into->width, into->height) / LEAST_BAND_TEXELS);
    int wanted = CLAMP(worthwhile, 1, most_bands(texture)), count = 0;
    int rows = (into->height / wanted / format->block_height + 1) * format->block_height;
    Band bands[MAX_BANDS];
    for (int y = 0; y < into->height; y += rows)
        bands[count++] =
            (Band){format, data + pixel_picture_bytes(format, into->width, y, alignment), alignment,
                   blocks,
                   .into = {into->width, MIN(rows, into->height - y), into->hdr,
                            into->texels + texel_count(into->width, y)}};
    parallel_for(count, decode_band, bands);
    for (int i = 0; i < count; i++)
        if (!bands[i].read) {
            *error = bands[i].error;
            return false;
        }
    return true;
}

bool texture_decode(const Texture *texture, const uint8_t *data, size_t face_stride, int alignment,
                    BlockDecoder *blocks, Image *into, Error *error) {
    Image face = {texture->width, texture->height, into->hdr, into->texels};
    for (uint32_t i = 0; i < texture->faces; i++) {
        if (!texture_decode_rows(texture, data + i * face_stride, alignment, blocks, &face, error))
            return false;
        face.texels += texel_count(face.width, face.height);
    }
    return true;
}

// The value is like "S=r,T=d" in KTX 1 and "rd" in KTX 2: the ways that columns and rows run.
Orientation texture_orientation(Bytes metadata, bool big_endian) {
    static const char key[] = "KTXorientation";
    Bytes length, entry;
    while (take_bytes(&metadata, 4, &length) &&
           take_bytes(&metadata, big_endian ? big32(length.data) : little32(length.data), &entry)) {
        take_bytes(&metadata, -entry.size % 4, NULL);
        if (bytes_start_with(entry, key, sizeof key) && take_bytes(&entry, sizeof key, NULL))
            return (memchr(entry.data, 'l', entry.size) ? FLIP_X : UPRIGHT) |
                   (memchr(entry.data, 'u', entry.size) ? FLIP_Y : UPRIGHT);
    }
    return UPRIGHT;
}
