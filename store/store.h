// Where skies are kept: a directory, or an S3 bucket that replicas share. Thread-safe.
//
// A sky is a small record, which the store does not interpret, and a batch of numbered files that
// never change. Swapping the record is the commit: put a batch, swap in a record that names it,
// then remove the batch that the old record named. What has returned true is on stable storage.
// Ids match [A-Za-z0-9_-][A-Za-z0-9._-]{0,127}, and a batch's name is hexadecimal.
#pragma once

#include <glib.h>

#include "base/files.h"

typedef struct Store Store;

// A record as it was read. All zeros stands for "there is none".
typedef struct {
    Buffer text;
    char tag[128]; // changes with the text
} StoredRecord;

// How old an answer may be. The recent one can be up to a second behind another replica's write.
typedef enum { READ_RECENT, READ_LATEST } Freshness;

typedef enum {
    SWAP_DONE,
    SWAP_CONFLICT, // the record is not the expected one, and this swap never took effect
    SWAP_REFUSED,  // failed, and nothing changed
    SWAP_UNKNOWN,  // failed, and either record may be in place: keep the files of both
} Swap;

// `location` is a directory or s3://bucket/prefix. `scratch` is a directory for downloads.
Store *store_open(const char *location, const char *scratch, Error *error);
// Accepts NULL.
void store_close(Store *store);

// `not_found` if there is none. The caller frees record->text.
bool store_read_record(Store *store, const char *id, Freshness freshness, StoredRecord *record,
                       Error *error);

// Puts `text` in the place of the record whose tag is `expected`, or of none if that is empty.
// Empty text deletes it. Sets `error` unless the swap is done or a conflict.
Swap store_swap_record(Store *store, const char *id, const char *expected, Bytes text,
                       Error *error);

// Appends to `ids`, for g_free(), the first `limit` ids that sort after `after` bytewise.
bool store_list(Store *store, const char *after, int limit, GPtrArray *ids, Error *error);

// On failure, nothing of the batch is left.
bool store_put_batch(Store *store, const char *id, const char *batch, const Span *files, int count,
                     Error *error);

// Gives a file of a batch on a descriptor that the caller closes, or `not_found`.
bool store_open_file(Store *store, const char *id, const char *batch, int index, Span *file,
                     Error *error);

// What cannot be removed now is left to the sweep.
void store_remove_batch(Store *store, const char *id, const char *batch);

// Whether a batch may still be needed. In doubt, it is.
typedef bool BatchInUse(void *context, const char *id, const char *batch);

// Removes what crashes left: batches that are not in use, and unfinished records. It touches only
// what no running upload can own: what is older than `max_age` seconds or, where one daemon has the
// store to itself, than that daemon.
void store_sweep(Store *store, int max_age, BatchInUse *in_use, void *context);

// For shutting down: makes a sweep that is running, and every later one, return promptly. Other
// calls go on working.
void store_interrupt(Store *store);
