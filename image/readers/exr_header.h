// What an OpenEXR file's header says, read from memory by OpenEXRCore.
#pragma once

#include "image/readers/reader.h"

typedef struct {
    int left, top;
    int64_t width, height;
} ExrWindow;

typedef struct {
    ExrWindow stored, shown; // where there are pixels, and the picture's frame
    int chunk_rows;          // the rows that are compressed together
    size_t chunk_bytes;      // those rows, with all their channels
    size_t chunk_count;
    bool lossy, cube;
    bool levels_missing;  // the smallest of its levels is not in the file
    bool other_primaries; // than sRGB's; then:
    float to_srgb[3][3];  // the sRGB light of its red, green and blue
} ExrHeader;

// Of the first part. Refuses a file with no colour that the RGBA interface would find.
bool exr_read_header(Bytes file, ExrHeader *header, Error *error);
