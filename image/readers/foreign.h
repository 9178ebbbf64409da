// Well-known formats that are not read, so that a refusal can say what the file is.
#pragma once

#include "base/bytes.h"

typedef struct {
    const char *noun;    // "a GIF"
    const char *save_as; // "PNG"
    bool seldom_a_sky;   // in a zip, it is more likely a manual or a licence
} ForeignFormat;

// NULL if the file is none of them.
const ForeignFormat *foreign_format(Bytes start);
