// What each format provides to the table in image/decode.c, and what the readers share.
// A reader's error reads on from "is a PNG that ...", which image/decode.c puts in front.
#pragma once

#include <string.h>

#include "image/decode.h"
#include "image/readers/orientation.h"

// No sky is larger, whatever limits are configured: a cross of 8192 faces fits.
enum { MAX_IMAGE_SIDE = 1 << 17, MAX_IMAGE_TEXELS = 1 << 30 };

typedef struct {
    ImageInfo info;          // with the size as stored
    Orientation orientation; // what makes the stored picture, or each face of it, upright
} Header;

typedef struct {
    const char *name; // "PNG"
    const char *noun; // "a PNG"
    bool (*sniff)(Bytes start);
    // Gets a zeroed header. Leaves it to decode() to notice that the pixels end early.
    bool (*read_header)(Bytes file, Header *header, Error *error);
    // Fills `into`, whose size and kind are as read_header() gave them.
    bool (*decode)(Bytes file, BlockDecoder *blocks, Image *into, Error *error);
} Reader;

extern const Reader png_reader, jpeg_reader, webp_reader, bmp_reader, radiance_reader, exr_reader,
    dds_reader, ktx_reader, ktx2_reader, tga_reader;

// Refuses a size that is empty or absurd, so that sums on an accepted one cannot overflow.
bool header_set_size(Header *header, int64_t width, int64_t height, Error *error);

#define fail_ends_early(error)                                                                     \
    fail(error, ERROR_BAD_IMAGE, NULL, "ends early: it was cut short, so copy or save it again")
#define fail_damaged(error, format, ...)                                                           \
    fail(error, ERROR_BAD_IMAGE, NULL, "is damaged: " format, ##__VA_ARGS__)
#define fail_unsupported(error, ...) fail(error, ERROR_UNSUPPORTED_FORMAT, NULL, __VA_ARGS__)
#define fail_no_memory(error)                                                                      \
    fail(error, ERROR_TOO_LARGE, NULL, "takes more memory to decode than there is for it")

static inline size_t texel_count(int width, int height) {
    return (size_t)width * (size_t)height;
}

// Splits `size` bytes off the front of `rest`, or is false if it has too few. `taken` may be NULL.
static inline bool take_bytes(Bytes *rest, uint64_t size, Bytes *taken) {
    if (size > rest->size)
        return false;
    if (taken)
        *taken = (Bytes){rest->data, size};
    *rest = (Bytes){rest->data + size, rest->size - size};
    return true;
}

// False unless all `size` bytes from `offset` are there.
static inline bool slice_bytes(Bytes bytes, uint64_t offset, uint64_t size, Bytes *slice) {
    return take_bytes(&bytes, offset, NULL) && take_bytes(&bytes, size, slice);
}

static inline uint16_t little16(const uint8_t *at) {
    return at[0] | at[1] << 8;
}

static inline uint32_t little32(const uint8_t *at) {
    return little16(at) | (uint32_t)little16(at + 2) << 16;
}

static inline uint32_t big32(const uint8_t *at) {
    return __builtin_bswap32(little32(at));
}
