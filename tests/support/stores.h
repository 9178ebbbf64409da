// Stores in tests, with text for their records and files. What has no Error to fill in fails the
// test if the store fails.
#pragma once

#include "store/store.h"

Store *open_store(const char *location);

// That store_open() fails, with a detail that holds `words`.
void check_store_refused(const char *location, const char *words);

// Swaps whatever the record is now for `text`, or for none if that is empty.
Swap try_set_record(Store *store, const char *id, const char *text, Error *error);
void set_record(Store *store, const char *id, const char *text);

// The record's text, for g_free(), or "" if there is none.
char *record_text(Store *store, const char *id, Freshness freshness);
void check_record(Store *store, const char *id, const char *expected);

// Puts a batch of two files: `text`, and an empty one.
bool try_put_batch(Store *store, const char *id, const char *batch, const char *text, Error *error);
void put_batch(Store *store, const char *id, const char *batch, const char *text);

// That the batch is as put_batch() made it, or that it is gone if `text` is NULL.
void check_batch(Store *store, const char *id, const char *batch, const char *text);

// `expected` is ids joined by spaces.
void check_list(Store *store, const char *after, int limit, const char *expected);

// Sweeps, for records whose whole text is the name of their batch.
void sweep_store(Store *store, int max_age);
