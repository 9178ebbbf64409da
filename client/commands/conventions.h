// Engines disagree on which side is called left, and on how up and down are turned.
#pragma once

#include "base/json.h"

typedef struct {
    const char *engines;
    bool sides_swapped;     // the file called left is seen on turning right
    int up_turn, down_turn; // degrees clockwise, as in a record
} Convention;

// Ended by a row with no engines.
extern const Convention conventions[];

// The one in which a record's six files join as they are named and saved, or NULL.
const Convention *convention_of(const cJSON *record);
