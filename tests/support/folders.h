// Temporary folders and their files. Each function fails the test if it cannot do its job.
#pragma once

// A new, empty folder's path, for folder_remove().
char *folder_make(void);

// Removes it with all that it holds, and frees the path.
void folder_remove(char *folder);

// Writes a file in it, making the folders that `name` passes through.
void folder_write(const char *folder, const char *name, const char *text);

// The paths of all that is under it, sorted and joined by spaces, for g_free().
char *folder_contents(const char *folder);
