// Private, durable files in an open directory.
#pragma once

#include <glib.h>

#include "base/files.h"

// Opens the directory `name` in `parent`, which may be AT_FDCWD. -1 on failure.
int directory_open(int parent, const char *name, Error *error);

// The same, first making it and its parents, on stable storage, where they are missing.
int directory_make(int parent, const char *name, Error *error);

// Puts the directory's entries on stable storage.
bool directory_sync(int directory, Error *error);

// The names in it, in no order, up to a NULL, for g_strfreev().
char **directory_names(int directory, Error *error);

// Removes the directory `name` and the files in it, if it is there.
bool directory_remove(int parent, const char *name, Error *error);

// Gives a whole file on a descriptor that the caller closes, or `not_found`.
bool directory_open_file(int directory, const char *name, Span *file, Error *error);

// Appends a whole file to `text`, or gives `not_found`.
bool directory_read_file(int directory, const char *name, Buffer *text, Error *error);

// Writes a file and syncs its content. Its name is not stable before directory_sync().
bool directory_write_file(int directory, const char *name, Bytes content, Error *error);
bool directory_copy_file(int directory, const char *name, Span content, Error *error);
