// The store in a bucket, as its parts see it.
#pragma once

#include "store/backend.h"
#include "store/s3/client.h"
#include "store/s3/recent.h"

typedef struct {
    Store store;
    S3Client client;
    RecentRecords *recent;
    char *scratch;
    bool can_drop_tombstones; // see records.c
} S3Store;

// Checks or writes the format version, and tries out the server's conditional writes.
bool s3_admit(S3Store *s3, const char *location, Error *error);

// The members of Backend that deal with records.
bool s3_read_record(Store *store, const char *id, Freshness freshness, StoredRecord *record,
                    Error *error);
Swap s3_swap_record(Store *store, const char *id, const char *expected, Bytes text, Error *error);
bool s3_list_records(Store *store, const char *after, int limit, GPtrArray *ids, Error *error);
bool s3_tidy_records(Store *store, Error *error);
