// What a file's name says that it is, by the server's own rules. Which files make a sky is left to
// the server; this only spares it the readmes, models and videos.
#pragma once

#include "client/sources.h"

typedef enum {
    ROLE_PICTURE,
    ROLE_ARCHIVE,
    ROLE_MATERIAL,
    ROLE_EXTRA, // a preview, or a file with no extension: sent only along with pictures
} Role;

typedef struct {
    const SourceFile *file; // borrowed
    Role role;
    bool is_face;
    char *title; // its name without folders or extension; for a face, the stem of its set
} Entry;

// An Entry for each SourceFile that is worth sending, in their order.
GArray *roles_read(const GPtrArray *files);
