// zlib streams, through ISA-L, and zstd streams.
#pragma once

#include "base/bytes.h"

// Inflates one whole stream into `out`, which has room for `*size` bytes, and sets `*size` to the
// number written. False if the stream is cut short, fails its checksum or does not fit.
bool inflate_zlib(Bytes stream, void *out, size_t *size);

// For a stream that is read a piece at a time.
typedef struct Unpacker Unpacker;
typedef enum { PACKED_ZLIB, PACKED_ZSTD } Packer;

// NULL for lack of memory. Closing accepts NULL.
Unpacker *unpacker_open(Packer packer, Bytes stream);
void unpacker_close(Unpacker *unpacker);

// False unless there were `size` more bytes.
bool unpacker_read(Unpacker *unpacker, void *out, size_t size);

// Whether the stream ends here, and its checksum is right.
bool unpacker_finish(Unpacker *unpacker);

// The most that an unpacker keeps in memory of a zstd stream that unpacks to `size` bytes.
size_t zstd_window_bytes(size_t size);
