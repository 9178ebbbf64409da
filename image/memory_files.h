// Empty memory files, for a library that opens files only by name. No limit on a process counts
// what they hold, so one that is to be confined makes a few first, and is then forbidden to make
// more.
#pragma once

// Enough for six faces. Call it once, before there are other threads.
void memory_files_reserve(void);

// One that was reserved, or else a new one; -1 with errno set if there is none. The caller closes
// it. Thread-safe.
int memory_file_take(void);
