// Windows and OS/2 bitmaps. stb_image misreads or refuses several kinds that are in use (a gap
// before the pixels, an OS/2 palette, run lengths), so it is given the file in its plainest form.
#include <glib.h>
#include <stdlib.h>

#include "image/readers/samples.h"
#include "image/readers/stb.h"

enum { FILE_HEADER = 14, OS2_HEADER = 12, INFO_HEADER = 40, V5_HEADER = 124 };
enum { MASK_BYTES = 12, PALETTE_BYTES = 256 * 4, EMBEDDED_PROFILE = 0x4D424544 };
enum { PLAIN = 0, RLE8 = 1, RLE4 = 2, MASKED = 3, ALPHA_MASKED = 6 };
enum { END_OF_ROW = 0, END_OF_PICTURE = 1, MOVE = 2 };

typedef struct {
    uint32_t header_bytes, pixels_at, compression;
    int64_t width, height; // a negative height means rows from the top
    int bits;
} Bmp;

static bool sniff(Bytes start) {
    if (start.size < FILE_HEADER + 4 || !bytes_start_with(start, "BM", 2))
        return false;
    uint32_t size = little32(start.data + FILE_HEADER);
    return size == OS2_HEADER || (size >= INFO_HEADER && size <= V5_HEADER && size % 4 == 0);
}

static bool parse(Bytes file, Bmp *bmp, Error *error) {
    const uint8_t *at = file.data + FILE_HEADER;
    *bmp = (Bmp){.header_bytes = little32(at), .pixels_at = little32(file.data + 10)};
    if (file.size < FILE_HEADER + bmp->header_bytes)
        return fail_ends_early(error);
    bool os2 = bmp->header_bytes == OS2_HEADER;
    bmp->width = os2 ? little16(at + 4) : (int32_t)little32(at + 4);
    bmp->height = os2 ? little16(at + 6) : (int32_t)little32(at + 8);
    bmp->bits = little16(at + (os2 ? 10 : 14));
    bmp->compression = os2 ? PLAIN : little32(at + 16);
    if (bmp->compression == ALPHA_MASKED)
        bmp->compression = MASKED;
    int bits = bmp->bits;
    bool maskable = bits == 16 || bits == 32;
    bool known = bmp->compression == PLAIN
                     ? maskable || bits == 1 || bits == 4 || bits == 8 || bits == 24
                 : bmp->compression == RLE8 ? bits == 8
                 : bmp->compression == RLE4 ? bits == 4
                                            : bmp->compression == MASKED && maskable;
    return known || fail_unsupported(error,
                                     "has %d bits to a pixel and compression %u: save it "
                                     "as a plain 24-bit BMP or a PNG",
                                     bits, bmp->compression);
}

static bool has_runs(const Bmp *bmp) {
    return bmp->compression == RLE8 || bmp->compression == RLE4;
}

static int plain_bits(const Bmp *bmp) {
    return has_runs(bmp) ? 8 : bmp->bits;
}

static size_t plain_stride(const Bmp *bmp) {
    return (bmp->width * plain_bits(bmp) + 31) / 32 * 4;
}

static bool read_header(Bytes file, Header *header, Error *error) {
    Bmp bmp;
    if (!parse(file, &bmp, error) || !header_set_size(header, bmp.width, llabs(bmp.height), error))
        return false;
    header->info.working_bytes =
        (plain_stride(&bmp) + 4 * bmp.width) * llabs(bmp.height) + PROFILE_WORKING_BYTES;
    return true;
}

// The index that a run's or a literal's bytes give to its pixel number `i`.
static uint8_t index_in(const Bmp *bmp, const uint8_t *bytes, bool run, size_t i) {
    if (bmp->compression == RLE8)
        return bytes[run ? 0 : i];
    return bytes[run ? 0 : i / 2] >> (i % 2 ? 0 : 4) & 15;
}

// Into a byte for each pixel. Pixels that the file skips keep the palette's first colour.
static bool expand_runs(const Bmp *bmp, Bytes rest, uint8_t *rows) {
    size_t width = bmp->width, height = llabs(bmp->height), stride = plain_stride(bmp);
    for (size_t x = 0, y = 0; y < height;) {
        Bytes code, data;
        if (!take_bytes(&rest, 2, &code))
            return false;
        bool run = code.data[0] > 0;
        size_t count = code.data[run ? 0 : 1];
        if (run || count > MOVE) {
            if (run)
                data = (Bytes){code.data + 1, 1};
            else if (!take_bytes(&rest, (count * bmp->bits + 15) / 16 * 2, &data))
                return false;
            for (size_t i = 0; i < count && x < width; i++)
                rows[y * stride + x++] = index_in(bmp, data.data, run, i);
        } else if (count == MOVE) {
            if (!take_bytes(&rest, 2, &data))
                return false;
            x += data.data[0];
            y += data.data[1];
        } else {
            x = 0;
            y = count == END_OF_PICTURE ? height : y + 1;
        }
    }
    return true;
}

static void put32(uint8_t *at, uint32_t value) {
    value = GUINT32_TO_LE(value);
    memcpy(at, &value, sizeof value);
}

static size_t plain_pixels_at(const Bmp *bmp) {
    size_t table = bmp->compression == MASKED ? MASK_BYTES : bmp->bits <= 8 ? PALETTE_BYTES : 0;
    return FILE_HEADER + INFO_HEADER + table;
}

// Writes the headers, and the masks or a full palette, from `head`: all before the file's pixels.
static bool write_plain_head(const Bmp *bmp, Bytes head, uint8_t *plain) {
    uint8_t *info = plain + FILE_HEADER, *table = info + INFO_HEADER;
    memcpy(plain, head.data, 2);
    put32(plain + 10, plain_pixels_at(bmp));
    put32(info, INFO_HEADER);
    put32(info + 4, bmp->width);
    put32(info + 8, bmp->height);
    put32(info + 12, 1 | plain_bits(bmp) << 16);
    if (bmp->compression == MASKED) {
        if (head.size < FILE_HEADER + INFO_HEADER + MASK_BYTES)
            return false;
        put32(info + 16, MASKED);
        memcpy(table, head.data + FILE_HEADER + INFO_HEADER, MASK_BYTES);
    } else if (bmp->bits <= 8) {
        size_t entry_bytes = bmp->header_bytes == OS2_HEADER ? 3 : 4;
        if (!take_bytes(&head, FILE_HEADER + bmp->header_bytes, NULL) || head.size < entry_bytes)
            return false;
        for (size_t i = 0; i < MIN(head.size / entry_bytes, 256); i++)
            memcpy(table + 4 * i, head.data + entry_bytes * i, 3);
    }
    return true;
}

static bool write_plain(const Bmp *bmp, Bytes file, uint8_t *plain, Error *error) {
    Bytes head;
    if (!take_bytes(&file, bmp->pixels_at, &head))
        return fail_ends_early(error);
    if (head.size < FILE_HEADER + bmp->header_bytes || !write_plain_head(bmp, head, plain))
        return fail_damaged(error, "its pixels start inside its header");
    uint8_t *rows = plain + plain_pixels_at(bmp);
    if (has_runs(bmp))
        return expand_runs(bmp, file, rows) || fail_ends_early(error);
    size_t size = plain_stride(bmp) * llabs(bmp->height);
    if (file.size < size)
        return fail_ends_early(error);
    memcpy(rows, file.data, size);
    return true;
}

static Bytes profile_of(const Bmp *bmp, Bytes file) {
    const uint8_t *info = file.data + FILE_HEADER;
    Bytes profile = {0};
    if (bmp->header_bytes == V5_HEADER && little32(info + 56) == EMBEDDED_PROFILE)
        slice_bytes(file, (uint64_t)FILE_HEADER + little32(info + 112), little32(info + 116),
                    &profile);
    return profile;
}

static bool decode(Bytes file, G_GNUC_UNUSED BlockDecoder *blocks, Image *into, Error *error) {
    Bmp bmp;
    if (!parse(file, &bmp, error))
        return false;
    size_t size = plain_pixels_at(&bmp) + plain_stride(&bmp) * into->height;
    uint8_t *plain = calloc(1, size);
    if (!plain)
        return fail_no_memory(error);
    bool decoded = write_plain(&bmp, file, plain, error) &&
                   stb_decode((Bytes){plain, size}, profile_of(&bmp, file), into, error);
    free(plain);
    return decoded;
}

const Reader bmp_reader = {"BMP", "a BMP", sniff, read_header, decode};
