#include "tests/support/zips.h"

#include <zlib.h>

#include "tests/support/check.h"

enum { STORED = 0, DEFLATE = 8, DEFLATE64 = 9 };
enum { FLAG_ENCRYPTED = 1 << 0, FLAG_STREAMED = 1 << 3, FLAG_UTF8 = 1 << 11 };
enum { VERSION = 20, ZIP64_VERSION = 45, FIRST_OF_JANUARY_2020 = 40 << 9 | 1 << 5 | 1 };

typedef struct {
    uint32_t checksum, packed, unpacked;
} Sizes;

static void put_text(Buffer *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

static void put_sizes(Buffer *out, Sizes sizes) {
    put_number(out, sizes.checksum, 4);
    put_number(out, sizes.packed, 4);
    put_number(out, sizes.unpacked, 4);
}

// What the local header and the directory's have in common.
static void put_fields(Buffer *out, const ZipEntry *entry, Sizes sizes) {
    put_number(out, VERSION, 2);
    put_number(out,
               entry->marked_encrypted * FLAG_ENCRYPTED | entry->streamed * FLAG_STREAMED |
                   entry->marked_utf8 * FLAG_UTF8,
               2);
    put_number(out, entry->marked_deflate64 ? DEFLATE64 : entry->stored ? STORED : DEFLATE, 2);
    put_number(out, 0, 2);
    put_number(out, FIRST_OF_JANUARY_2020, 2);
    put_sizes(out, sizes);
    put_number(out, strlen(entry->name), 2);
    put_number(out, 0, 2);
}

static Buffer zlib_stream(Bytes bytes) {
    uLongf size = compressBound(bytes.size);
    Buffer stream = {0};
    Error error;
    check_ok(buffer_reserve(&stream, size, &error), error);
    assert_int_equal(compress2(stream.data, &size, bytes.data, bytes.size, 1), Z_OK);
    stream.size = size;
    return stream;
}

void zip_add_entry(ZipWriter *zip, ZipEntry entry) {
    AUTO_BUFFER Buffer stream = entry.stored ? (Buffer){0} : zlib_stream(entry.bytes);
    // A zip holds the stream without zlib's header and checksum.
    Bytes packed = entry.stored ? entry.bytes : (Bytes){stream.data + 2, stream.size - 6};
    Sizes sizes = {crc32(0, entry.bytes.data, entry.bytes.size) + entry.wrong_checksum, packed.size,
                   entry.claimed_size ? entry.claimed_size : entry.bytes.size};

    put_text(&zip->directory, "PK\1\2");
    put_number(&zip->directory, VERSION, 2);
    put_fields(&zip->directory, &entry, sizes);
    put_number(&zip->directory, 0, 6); // no comment, the first disk, binary
    put_number(&zip->directory, 0, 4); // no attributes
    put_number(&zip->directory, zip->body.size, 4);
    put_text(&zip->directory, entry.name);
    zip->count++;

    put_text(&zip->body, "PK\3\4");
    put_fields(&zip->body, &entry, entry.streamed ? (Sizes){0} : sizes);
    put_text(&zip->body, entry.name);
    put_bytes(&zip->body, packed.data, packed.size);
    if (entry.streamed) {
        put_text(&zip->body, "PK\7\10");
        put_sizes(&zip->body, sizes);
    }
}

void zip_add(ZipWriter *zip, const char *name, Bytes bytes) {
    zip_add_entry(zip, (ZipEntry){.name = name, .bytes = bytes, .stored = bytes.size == 0});
}

void zip_add_text(ZipWriter *zip, const char *name, const char *text) {
    zip_add(zip, name, bytes_of_text(text));
}

void zip_add_sky(ZipWriter *zip, const char *prefix, SkyFunction *sky, int size) {
    static const char *const axes[] = {"px", "nx", "py", "ny", "pz", "nz"};
    for (int face = 0; face < 6; face++) {
        g_auto(Picture) picture = picture_of_face(sky, face, size);
        AUTO_BUFFER Buffer png = picture_to_png(&picture);
        g_autofree char *name = g_strconcat(prefix, axes[face], ".png", NULL);
        zip_add(zip, name, buffer_bytes(&png));
    }
}

static void put_zip64_end(Buffer *out, int count, size_t directory_start) {
    size_t start = out->size;
    put_text(out, "PK\6\6");
    put_number(out, 44, 8); // the size of the rest of this record
    put_number(out, ZIP64_VERSION, 2);
    put_number(out, ZIP64_VERSION, 2);
    put_number(out, 0, 8); // disks
    put_number(out, count, 8);
    put_number(out, count, 8);
    put_number(out, start - directory_start, 8);
    put_number(out, directory_start, 8);
    put_text(out, "PK\6\7");
    put_number(out, 0, 4);
    put_number(out, start, 8);
    put_number(out, 1, 4);
}

Buffer zip_finish(ZipWriter *zip) {
    Buffer *body = &zip->body, *directory = &zip->directory;
    size_t start = body->size;
    put_bytes(body, directory->data, directory->size);
    if (zip->count > UINT16_MAX)
        put_zip64_end(body, zip->count, start);
    put_text(body, "PK\5\6");
    put_number(body, 0, 4);
    put_number(body, MIN(zip->count, UINT16_MAX), 2);
    put_number(body, MIN(zip->count, UINT16_MAX), 2);
    put_number(body, directory->size, 4);
    put_number(body, start, 4);
    put_number(body, 0, 2);
    buffer_free(directory);
    return *body;
}

Buffer png_claiming(uint32_t width, uint32_t height) {
    enum { IHDR_AT = 12, IHDR_BYTES = 17 };
    g_auto(Picture) dot = picture_new(1, 1);
    Buffer png = picture_to_png(&dot);
    uint32_t size[] = {GUINT32_TO_BE(width), GUINT32_TO_BE(height)};
    memcpy(png.data + IHDR_AT + 4, size, sizeof size);
    uint32_t checksum = GUINT32_TO_BE(crc32(0, png.data + IHDR_AT, IHDR_BYTES));
    memcpy(png.data + IHDR_AT + IHDR_BYTES, &checksum, sizeof checksum);
    return png;
}
