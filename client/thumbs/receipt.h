// What earlier runs of thumbs made of one parcel, kept in OUT/.skybox. While its files are as they
// were, it need not be sent; if they have changed, its skies that have not need not be drawn.
// A receipt that is lost or damaged only costs that work. Safe to call from several threads.
#pragma once

#include <pthread.h>

#include "base/digest.h"
#include "base/json.h"
#include "client/thumbs/parcels.h"

#define RECEIPT_FOLDER ".skybox"

typedef struct {
    const char *out;
    char *path;
    Digest sources;  // of the parcel's files as they are now
    cJSON *skies;    // from folders to versions, if all were stored from those very files; or NULL
    cJSON *pictures; // from "FOLDER/PRESET" to how it was made
    pthread_mutex_t lock;
} Receipt;

// `settings` is all else that decides what the files become.
void receipt_open(Receipt *receipt, const char *out, const Parcel *parcel, const char *settings);
void receipt_free(Receipt *receipt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Receipt, receipt_free)

typedef struct {
    const char *folder, *version; // the sky's
    const cJSON *preset;          // as the server lists it
    const char *settings;
} Recipe;

// Whether this picture was made just so, and is still there untouched.
bool receipt_has(Receipt *receipt, const Recipe *recipe);

// Writes the picture, and notes it.
bool receipt_add(Receipt *receipt, const Recipe *recipe, const char *extension, Bytes picture,
                 Error *error);

bool receipt_save(const Receipt *receipt, Error *error);
