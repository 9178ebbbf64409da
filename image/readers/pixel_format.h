// How a GPU texture stores its pixels, and the numbers by which each API names that.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    PIXELS_MASKED, // bit fields of one little-endian number
    PIXELS_SHORTS, // a 16-bit integer to each channel
    PIXELS_HALVES,
    PIXELS_FLOATS,
    PIXELS_R11_G11_B10,
    PIXELS_RGB9_E5,
    PIXELS_BLOCKS,
    PIXELS_HDR_BLOCKS,
} PixelKind;

typedef struct {
    PixelKind kind;
    int bytes;                     // of a pixel or a block
    int channels;                  // one is grey; with two there is no blue; a fourth is ignored
    int block_width, block_height; // 1 without blocks
    uint32_t masks[3];             // of red, green and blue
    unsigned gl_format;            // of blocks, never the sRGB kind
    int swapped_bytes;             // the size of its numbers if they are big-endian, or 0
} PixelFormat;

typedef enum { NAMED_BY_DXGI, NAMED_BY_VULKAN, NAMED_BY_OPENGL, NAMED_BY_FOURCC } FormatNaming;

#define FOURCC(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (uint32_t)(d) << 24)

// False if there is none such. OpenGL's numbers are internal formats and packed types.
bool pixel_format_find(FormatNaming naming, uint32_t number, PixelFormat *format);

bool pixel_format_is_hdr(const PixelFormat *format);
bool pixel_format_has_blocks(const PixelFormat *format);
bool pixel_format_is_astc(const PixelFormat *format);

// The bytes in a row of pixels or of blocks, and in a picture, with rows padded to `alignment`.
size_t pixel_row_bytes(const PixelFormat *format, int width, int alignment);
size_t pixel_picture_bytes(const PixelFormat *format, int width, int height, int alignment);
