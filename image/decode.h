// Turns the bytes of a picture file into texels. The format is told by content alone.
// Safe to call from several threads. Nothing here knows a file's name: a detail reads on from one
// ("is a PNG that ends early"), and the caller puts the name in front and sets the field.
#pragma once

#include "base/bytes.h"
#include "image/texel.h"

typedef struct {
    const char *format; // "PNG", "OpenEXR", ...
    int width, height;  // of the decoded image: upright, after any EXIF orientation
    bool hdr;
    bool cubemap;         // six faces px nx py ny pz nz, decoded as one column of them
    bool lossy;           // to choose between two copies of one picture
    bool needs_blocks;    // decoding it takes a BlockDecoder
    size_t working_bytes; // the most memory that decoding takes besides the texels
} ImageInfo;

// Expands one block-compressed picture, whose format is given by its OpenGL number and whose size
// the caller has checked. It may be called from any thread.
typedef bool BlockDecoder(unsigned gl_format, Bytes blocks, Image *into, Error *error);

// The most memory that one call of a BlockDecoder may take.
#define BLOCK_DECODER_BYTES (32 * MIB)

// How much of a file's start image_is_known() needs.
enum { IMAGE_SNIFF_BYTES = 512 };

// Whether a file that starts like this is in one of the formats.
bool image_is_known(Bytes start);

// Reads the header only, without spending memory on the size that it claims.
// Fails with `unsupported_format`, `bad_image` or `too_large`.
bool image_read_info(Bytes file, ImageInfo *info, Error *error);

// Fills `texels`, which holds info->width * info->height. Alpha is dropped, and an ICC profile is
// converted to sRGB. A truncated or damaged file is `bad_image`, never a partial picture.
// `blocks` may be NULL unless info->needs_blocks.
bool image_decode(Bytes file, const ImageInfo *info, BlockDecoder *blocks, Texel *texels,
                  Error *error);
