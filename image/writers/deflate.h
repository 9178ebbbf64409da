// Deflate (RFC 1951) for PNG's filtered rows, a band at a time. Bands do not refer to each other,
// and each ends on a whole byte, so their outputs laid end to end are one stream.
#pragma once

#include <isa-l/igzip_lib.h>

#include "base/bytes.h"

// Working memory, which needs no setting up.
typedef struct {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
} Deflater;

// Appends the band, which is not empty, to `file`. The `last` one ends the stream.
bool deflate_band(Deflater *deflater, Bytes band, bool last, Buffer *file, Error *error);
