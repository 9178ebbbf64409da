// Skies that are on the server only while a command needs them.
#pragma once

#include "client/remote.h"

typedef struct {
    char prefix[32]; // of their ids
    // For each sky, in the order of its "name": a record, or a problem if it was refused. An upload
    // that was refused as a whole is one problem with no name.
    cJSON *skies;
    bool uncertain; // the server may hold others of them than those
} Loan;

// Sends the files. It fails only for reasons that are not theirs. Call loan_end() either way.
bool loan_begin(const Arguments *arguments, const GPtrArray *files, const GPtrArray *parameters,
                Loan *loan, Error *error);

// Deletes them, even after Ctrl-C. If it cannot, it tells the user what is left and is false.
bool loan_end(const Arguments *arguments, Loan *loan);
