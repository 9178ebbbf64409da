// The objects in a folder of the store, in the order of their keys, a page at a time.
#pragma once

#include "store/s3/client.h"

typedef struct {
    const char *name; // the key, without the folder
    const char *tag;
    bool empty;
    gint64 age; // in seconds, by the server's clock alone; -1 if it is not known
} S3Object;

// Gives whether it wants more.
typedef bool S3ObjectVisitor(void *context, const S3Object *object);

typedef struct {
    const char *folder; // ends in a slash
    const char *after;  // a name, or NULL
    int likely_count;   // how many the visitor will probably want, or 0 for all
    S3ObjectVisitor *visit;
    void *context;
} S3Listing;

bool s3_list(S3Client *client, const S3Listing *listing, Error *error);
