// A shop's mixed traffic over marked skies, with every reply checked.
#pragma once

#include "tests/support/crowd.h"

typedef struct {
    const Daemon *daemon;
    int skies, face_size;
    int pause; // microseconds that a client rests after each picture
} Traffic;

// Uploads the skies.
void traffic_prepare(const Traffic *traffic);

// Errands whose context is a Traffic. A clean 503 is the only refusal that they allow.
Errand traffic_picture, traffic_replacement;
// Mostly pictures, and also replacements, deletes, materials, lists, bad input and hanging up.
Errand traffic_anything;
