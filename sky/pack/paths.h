// Paths inside an upload, as every system's zips and browsers write them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Its parts, without the empty and "." ones that some writers leave. For g_strfreev().
char **path_split(const char *path);

// The folder that holds this one, in place. False at the top.
bool folder_go_up(char *folder);

// How many bytes two folders' paths share, in whole parts.
size_t folder_shared_length(const char *a, const char *b);
