// What a request asks to have drawn, whichever sky it is of.
#pragma once

#include "api/query.h"
#include "image/encode.h"
#include "renderer/view.h"
#include "sky/material.h"

// Beyond the Encodings: the best that the client accepts.
enum { FORMAT_AUTO = ENCODING_HDR + 1 };

typedef enum { LOOK_NONE, LOOK_BEST } LookChoice;

typedef struct {
    View view; // its size is 0 where none was given, until shot_settle_size()
    double hfov;
    LookChoice look;
    int format; // an Encoding, or FORMAT_AUTO
    bool format_given;
    int quality;
    int frames;
    double duration;
    char preset[MAX_NAME_BYTES];

    Material overrides;
    FieldSet overridden; // of material_fields
} Shot;

extern const Field shot_fields[];

// Reads a query whose preset is expanded, refusing values that are bad or contradict each other.
bool shot_read(const Query *query, Shot *shot, Error *error);

// Whether the query has a parameter that `name` could contradict.
bool shot_has_rival(const Query *query, const char *name);

// Works out what was left of the size, keeping a default one within `largest`, and from it the
// vertical field of view.
void shot_settle_size(Shot *shot, int largest);
