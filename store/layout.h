// The names inside a store. They are the same on disk and in a bucket, so a copy of one is the
// other:
//
//     format             the version of this layout
//     records/ID
//     files/ID.BATCH/N
#pragma once

#include "base/bytes.h"

#define LAYOUT_FORMAT "format"
#define LAYOUT_RECORDS "records"
#define LAYOUT_FILES "files"

// What a new store's `format` holds.
Bytes layout_format(void);

// Whether this release can use the store at `location`, whose `format` holds `text`.
bool layout_check_format(Bytes text, const char *location, Error *error);

// For a place that has records or files but no format. They may be someone else's, and the sweep
// would remove them.
void layout_set_no_format_error(const char *location, Error *error);

bool layout_is_id(const char *id);

// "ID.BATCH", for g_free(), or NULL if either part is malformed.
char *layout_batch_folder(const char *id, const char *batch);

// "files/FOLDER/INDEX", for g_free().
char *layout_file_path(const char *folder, int index);

// The reverse of layout_batch_folder(), giving two strings for g_free(). False for a name that we
// would not have made.
bool layout_split_folder(const char *folder, char **id, char **batch);
