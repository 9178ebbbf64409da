// A file that holds one token, key or password.
#pragma once

#include "base/error.h"

// Its one line, without a byte order mark or the space around it, for g_free(). An error names
// `setting` and never the path, which may be a misplaced secret.
char *secret_file_read(const char *path, const char *setting, Error *error);
