// Unpacks zips into one scratch file. Runs in the child. A member's name is never used as a path.
#pragma once

#include <glib.h>

#include "base/files.h"

// Over all of an upload's zips, folders and litter included.
enum { MAX_ZIP_ENTRIES = 30000 };

typedef struct {
    char *path;   // UTF-8, in which any other byte of the name is written as %XX
    Span span;    // only its start, if it is neither a picture nor a material
    Error *fault; // why it could not be unpacked, or NULL
} Member;

typedef struct {
    int scratch;      // empty at first, and written at its position
    size_t max_bytes; // what all members may come to, unpacked
    GArray *members;  // of Member: those that are no litter
    size_t claimed_bytes;
    int entry_count;
    off_t written;
} Unzipper;

// An empty array of Member, which frees those it holds.
GArray *members_new(void);

bool bytes_are_zip(Bytes start);

// Whether a name ends in ".zip". Documents and 3D scenes are zips too, but their pictures are not
// skies.
bool name_is_zip(const char *name);

// Adds the members of a zip, and of the zips directly in it. `name` is for messages. With
// `in_own_folder`, paths start with that name, less its extension. A bad member has a fault; the
// call fails for a zip that cannot be listed, a limit, or a full disk.
bool unzip(Unzipper *unzipper, Bytes zip, const char *name, bool in_own_folder, Error *error);
