// Zips written out by hand, so that a test can make any that people send, and broken ones.
#pragma once

#include "tests/support/formats.h"
#include "tests/support/pictures.h"

// Zero is always the ordinary thing.
typedef struct {
    const char *name; // its bytes go in as they are
    Bytes bytes;
    bool stored;           // not deflated
    bool marked_utf8;      // many writers leave this out, whatever the name
    bool streamed;         // its sizes follow its data, as Finder writes them
    bool marked_encrypted; // the marks change the headers only
    bool marked_deflate64;
    bool wrong_checksum;
    uint32_t claimed_size;
} ZipEntry;

// All zeros is an empty one.
typedef struct {
    Buffer body, directory;
    int count;
} ZipWriter;

void zip_add_entry(ZipWriter *zip, ZipEntry entry);
void zip_add(ZipWriter *zip, const char *name, Bytes bytes);
void zip_add_text(ZipWriter *zip, const char *name, const char *text);

// Six PNG faces of a sky, named PREFIXpx.png and so on.
void zip_add_sky(ZipWriter *zip, const char *prefix, SkyFunction *sky, int size);

// The writer cannot be used afterwards.
Buffer zip_finish(ZipWriter *zip);

// A file whose header is a PNG's of this size, but which holds one pixel.
Buffer png_claiming(uint32_t width, uint32_t height);
