// The records that were read in the last second, so that a run of pictures of one sky asks S3 once.
// A record of all zeros says that there is none, which is the rule for built-in skies. Thread-safe.
#pragma once

#include "store/store.h"

typedef struct RecentRecords RecentRecords;

RecentRecords *recent_new(void);
void recent_free(RecentRecords *recent);

// Gives a copy, if the record is known.
bool recent_find(RecentRecords *recent, const char *id, StoredRecord *record);

// `asked_at` is the clock_now() from before the record was asked for.
void recent_add(RecentRecords *recent, const char *id, const StoredRecord *record, double asked_at);

// To be called after each write. Reads that are still under way will not be added.
void recent_forget(RecentRecords *recent, const char *id);
