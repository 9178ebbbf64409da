// KTX 2, which names its pixels as Vulkan does. An index says where each level is, and a level may
// be packed with zstd or zlib.
#include <glib.h>
#include <stdlib.h>

#include "image/readers/texture.h"
#include "image/readers/unpack.h"

// Where the fields are, from the start of the file.
enum {
    AT_FORMAT = 12,
    AT_WIDTH = 20,
    AT_HEIGHT = 24,
    AT_DEPTH = 28,
    AT_LAYERS = 32,
    AT_FACES = 36,
    AT_LEVELS = 40,
    AT_SCHEME = 44,
    AT_METADATA = 56,
    AT_METADATA_BYTES = 60,
    HEADER_BYTES = 80,
    INDEX_ENTRY_BYTES = 24,
};
enum { NOT_PACKED = 0, BASIS_LZ = 1, ZSTD = 2, ZLIB = 3 };

// A packed level is unpacked this much at a time. The longest row is smaller.
#define STRIP_BYTES (4 * MIB)

static const char signature[12] = "\xABKTX 20\xBB\r\n\x1A\n";

typedef struct {
    Texture texture;
    uint32_t scheme;
    size_t face_bytes;
} Ktx2;

static bool sniff(Bytes start) {
    return bytes_start_with(start, signature, sizeof signature);
}

static bool parse(Bytes file, Ktx2 *ktx, Error *error) {
    if (file.size < HEADER_BYTES)
        return fail_ends_early(error);
    const uint8_t *at = file.data;
    *ktx = (Ktx2){.texture = {.width = little32(at + AT_WIDTH),
                              .height = MAX(little32(at + AT_HEIGHT), 1),
                              .depth = little32(at + AT_DEPTH),
                              .layers = little32(at + AT_LAYERS),
                              .faces = little32(at + AT_FACES),
                              .levels = little32(at + AT_LEVELS)},
                  .scheme = little32(at + AT_SCHEME)};
    Texture *texture = &ktx->texture;
    uint32_t number = little32(at + AT_FORMAT);
    if (number == 0 || ktx->scheme == BASIS_LZ)
        return fail_unsupported(error, "holds Basis Universal data (ETC1S or UASTC): transcode it "
                                       "to BC7 or RGBA, or send the pictures it was made from");
    if (ktx->scheme > ZLIB)
        return fail_unsupported(error, "is packed by scheme %u: save it with zstd", ktx->scheme);
    if (!pixel_format_find(NAMED_BY_VULKAN, number, &texture->format))
        return fail_pixel_format(error, "Vulkan format %u", number);
    if (!texture_check(texture, error))
        return false;
    ktx->face_bytes = texture_level_bytes(texture, 0, 1);
    return true;
}

static bool read_header(Bytes file, Header *header, Error *error) {
    Ktx2 ktx;
    if (!parse(file, &ktx, error) || !texture_describe(&ktx.texture, header, error))
        return false;
    Bytes metadata;
    if (slice_bytes(file, little32(file.data + AT_METADATA),
                    little32(file.data + AT_METADATA_BYTES), &metadata))
        header->orientation = texture_orientation(metadata, false);
    if (ktx.scheme != NOT_PACKED)
        header->info.working_bytes += STRIP_BYTES;
    if (ktx.scheme == ZSTD)
        header->info.working_bytes += zstd_window_bytes(ktx.face_bytes * ktx.texture.faces);
    return true;
}

static uint64_t little64(const uint8_t *at) {
    return little32(at) | (uint64_t)little32(at + 4) << 32;
}

// False unless every level lies in the file.
static bool find_largest_level(Bytes file, uint32_t levels, Bytes *level) {
    for (Bytes entry; levels-- > 0;)
        if (!slice_bytes(file, HEADER_BYTES + levels * INDEX_ENTRY_BYTES, INDEX_ENTRY_BYTES,
                         &entry) ||
            !slice_bytes(file, little64(entry.data), little64(entry.data + 8), level))
            return false;
    return true;
}

static bool decode_strips(const Texture *texture, Unpacker *unpacker, uint8_t *room,
                          BlockDecoder *blocks, Image *into, Error *error) {
    const PixelFormat *format = &texture->format;
    int rows = (int)(STRIP_BYTES / pixel_row_bytes(format, into->width, 1)) * format->block_height;
    // Faces run on as one picture unless each ends within a row of blocks.
    int unbroken = texture->height % format->block_height ? (int)texture->height : into->height;
    Image strip = *into;
    for (int y = 0; y < into->height; y += strip.height) {
        strip.height = MIN(rows, unbroken - y % unbroken);
        strip.texels = into->texels + texel_count(into->width, y);
        if (!unpacker_read(unpacker, room,
                           pixel_picture_bytes(format, strip.width, strip.height, 1)))
            return fail_damaged(error, "its pixels do not decompress");
        if (!texture_decode_rows(texture, room, 1, blocks, &strip, error))
            return false;
    }
    return unpacker_finish(unpacker) || fail_damaged(error, "its pixels do not end as they should");
}

static bool decode(Bytes file, BlockDecoder *blocks, Image *into, Error *error) {
    Ktx2 ktx;
    Bytes level = {0};
    if (!parse(file, &ktx, error))
        return false;
    if (!find_largest_level(file, ktx.texture.levels, &level))
        return fail_ends_early(error);
    if (ktx.scheme == NOT_PACKED && level.size < ktx.face_bytes * ktx.texture.faces)
        return fail_damaged(error, "a level of %zu bytes does not fit its size and format",
                            level.size);
    if (ktx.scheme == NOT_PACKED)
        return texture_decode(&ktx.texture, level.data, ktx.face_bytes, 1, blocks, into, error);
    Unpacker *unpacker = unpacker_open(ktx.scheme == ZSTD ? PACKED_ZSTD : PACKED_ZLIB, level);
    uint8_t *room = malloc(MIN(STRIP_BYTES, ktx.face_bytes * ktx.texture.faces));
    bool decoded = unpacker && room
                       ? decode_strips(&ktx.texture, unpacker, room, blocks, into, error)
                       : fail_no_memory(error);
    free(room);
    unpacker_close(unpacker);
    return decoded;
}

const Reader ktx2_reader = {"KTX 2", "a KTX 2 file", sniff, read_header, decode};
