// zlib streams, through ISA-L.
#pragma once

#include "base/bytes.h"

// Inflates one whole stream into `out`, which has room for `*size` bytes, and sets `*size` to the
// number written. False if the stream is cut short, fails its checksum or does not fit.
bool inflate_zlib(Bytes stream, void *out, size_t *size);
