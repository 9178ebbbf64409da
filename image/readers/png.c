// PNG. stb_image decodes the pixels; the checksums, the profile and EXIF are read here.
#include <glib.h>
#include <isa-l/crc.h>
#include <stdlib.h>

#include "image/readers/samples.h"
#include "image/readers/stb.h"
#include "image/readers/unpack.h"

enum { IHDR_BYTES = 13, MAX_PROFILE_BYTES = 4 << 20 };
enum { GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGB_ALPHA = 6 };

static const char signature[8] = "\x89PNG\r\n\x1a\n";

typedef struct {
    const uint8_t *type; // four letters, which the body and the checksum follow
    Bytes body;
} Chunk;

static bool sniff(Bytes start) {
    return bytes_start_with(start, signature, sizeof signature);
}

static Bytes chunks_of(Bytes file) {
    return (Bytes){file.data + sizeof signature, file.size - sizeof signature};
}

static bool take_chunk(Bytes *rest, Chunk *chunk) {
    Bytes head;
    if (!take_bytes(rest, 8, &head))
        return false;
    chunk->type = head.data + 4;
    return take_bytes(rest, big32(head.data), &chunk->body) && take_bytes(rest, 4, NULL);
}

static bool is_type(const Chunk *chunk, const char *type) {
    return memcmp(chunk->type, type, 4) == 0;
}

// The body of the first chunk of this type, or nothing.
static Bytes find_chunk(Bytes file, const char *type) {
    Bytes rest = chunks_of(file);
    for (Chunk chunk; take_chunk(&rest, &chunk) && !is_type(&chunk, "IEND");)
        if (is_type(&chunk, type))
            return chunk.body;
    return (Bytes){0};
}

// Per pixel: the inflated rows or a palette's indices, beside the decoded pixels.
static size_t stb_bytes_per_pixel(int color_type, int depth, bool interlaced) {
    size_t with_alpha = color_type == GREY || color_type == GREY_ALPHA ? 2 : 4;
    size_t decoded = with_alpha * (depth == 16 ? 2 : 1);
    size_t inflated = color_type == PALETTE ? 1 : decoded;
    return inflated + decoded + (interlaced ? decoded / 2 : 0);
}

static bool read_header(Bytes file, Header *header, Error *error) {
    Bytes rest = chunks_of(file);
    Chunk first;
    if (!take_chunk(&rest, &first))
        return fail_ends_early(error);
    if (is_type(&first, "CgBI"))
        return fail_unsupported(error, "Xcode has rewritten for iOS: send the original");
    if (!is_type(&first, "IHDR") || first.body.size != IHDR_BYTES)
        return fail_damaged(error, "it does not start with its header");
    const uint8_t *fields = first.body.data;
    if (!header_set_size(header, big32(fields), big32(fields + 4), error))
        return false;
    header->orientation = orientation_from_exif(find_chunk(file, "eXIf"));
    // stb_image first gathers the compressed data, in a buffer that doubles.
    header->info.working_bytes = 2 * file.size + MAX_PROFILE_BYTES + PROFILE_WORKING_BYTES +
                                 texel_count(header->info.width, header->info.height) *
                                     stb_bytes_per_pixel(fields[9], fields[8], fields[12]);
    return true;
}

// Only chunks that the picture needs count: editors do leave wrong checksums on the others.
static bool check_chunks(Bytes file, Error *error) {
    Bytes rest = chunks_of(file);
    for (Chunk chunk; take_chunk(&rest, &chunk);) {
        if (is_type(&chunk, "IEND"))
            return true;
        if (g_ascii_isupper(chunk.type[0]) && crc32_gzip_refl(0, chunk.type, 4 + chunk.body.size) !=
                                                  big32(chunk.body.data + chunk.body.size))
            return fail_damaged(error, "a checksum is wrong");
    }
    return fail_ends_early(error);
}

// The chunk holds a name, a NUL, a method and the compressed profile.
static Bytes inflate_profile(Bytes chunk, uint8_t *room) {
    size_t size = MAX_PROFILE_BYTES;
    bool read = take_bytes(&chunk, strnlen((const char *)chunk.data, chunk.size) + 2, NULL) &&
                inflate_zlib(chunk, room, &size);
    return (Bytes){room, read ? size : 0};
}

static bool decode(Bytes file, G_GNUC_UNUSED BlockDecoder *blocks, Image *into, Error *error) {
    if (!check_chunks(file, error))
        return false;
    Bytes chunk = find_chunk(file, "iCCP");
    if (chunk.size == 0)
        return stb_decode(file, (Bytes){0}, into, error);
    uint8_t *room = malloc(MAX_PROFILE_BYTES);
    if (!room)
        return fail_no_memory(error);
    bool decoded = stb_decode(file, inflate_profile(chunk, room), into, error);
    free(room);
    return decoded;
}

const Reader png_reader = {"PNG", "a PNG", sniff, read_header, decode};
