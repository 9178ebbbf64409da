// Reads the JSON of the server's records and problems, trusting none of it to be there.
#pragma once

#include "base/json.h"

// A string member, or "".
const char *member_text(const cJSON *object, const char *key);

// Whether this is a problem, in place of a sky's record.
bool is_refusal(const cJSON *sky);

void error_from_problem(const cJSON *problem, Error *error);

// Tells the user of a record's corrections, after `label` unless that is NULL.
void tell_corrections(const char *label, const cJSON *record);
