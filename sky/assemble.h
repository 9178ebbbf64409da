// From a sky's picture files to its cube: six faces under any names, or one image in any layout.
#pragma once

#include "image/decode.h"
#include "sky/arrangement.h"

typedef struct {
    const char *field; // the form field that it came in, or ""
    const char *name;  // perhaps with folders, or ""
    Bytes bytes;
} SkyFile;

typedef enum { ARRANGE_AUTO, ARRANGE_NAMES } Arrange;

typedef struct {
    Layout layout;
    Arrange arrange;
    bool repair;
    int max_face;     // texels a side
    int max_panorama; // texels wide; it may be half as high
} AssembleOptions;

typedef struct {
    const SkyFile *files;
    int file_count;
    AssembleOptions options;
    // One from a record, to follow whatever names and limits say; or NULL.
    const Arrangement *decided;
} SkySource;

// What the headers alone tell.
typedef struct {
    int face_size;
    bool hdr;
    bool needs_blocks;    // some file takes a BlockDecoder
    size_t working_bytes; // the most memory that sky_assemble() takes besides the cube
} SkyPlan;

// Reads the headers, and refuses all that they can show to be wrong, naming the face or file.
bool sky_plan(const SkySource *source, SkyPlan *plan, Error *error);

// Decodes and arranges the files into `cube`, whose size and kind are the plan's.
bool sky_assemble(const SkySource *source, BlockDecoder *blocks, const Cube *cube,
                  Arrangement *arrangement, Findings *findings, Error *error);

// What the texels say of one image in the shape of a cross or sheet, which is a camera's too.
typedef enum { LIKE_EITHER, LIKE_A_SKY, LIKE_A_PHOTOGRAPH } Likeness;

// Decodes such an image, which must need no BlockDecoder. It takes the plan's working bytes.
Likeness sky_examine(const SkySource *source);
