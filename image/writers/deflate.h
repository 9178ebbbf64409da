// Deflate (RFC 1951) for PNG's filtered rows, a band at a time.
//
// After filtering, the only repeats worth finding in a sky are runs of zeros. So each band is one
// block of Huffman-coded bytes and such runs, with a code made from a sample of it. That is up to
// four times as fast as ISA-L's quickest level, and smooth or flat skies come out half the size.
#pragma once

#include "base/bytes.h"

enum { DEFLATE_MAX_BAND = 256 << 10, DEFLATE_OVERREAD = 8 };

// Zeros that follow a zero.
typedef struct {
    uint32_t start, end;
} ZeroRun;

typedef struct {
    // The stream's bits that do not fill a byte yet. Both start at 0.
    uint64_t bits;
    unsigned bit_count;
    // Working memory, which needs no setting up. Runs are found at least two words apart.
    uint32_t edges[DEFLATE_MAX_BAND / 8 + 1];
    ZeroRun runs[DEFLATE_MAX_BAND / 16 + 1];
} Deflater;

// Appends the band, which is not empty, to `file`. The `last` one ends the stream.
// It may read DEFLATE_OVERREAD bytes past the band, whose values do not matter.
bool deflate_band(Deflater *deflater, Bytes band, bool last, Buffer *file, Error *error);

// The most that deflate_band() appends.
size_t deflate_bound(size_t band_size);
