// Takes from the calling process, for good, all but computing and the descriptors that it holds.
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct {
    size_t memory;    // bytes that it may allocate, beyond what it has now
    size_t mappable;  // bytes of files that it may map besides
    size_t file_size; // the most that any file it writes may grow to
} Limits;

// Whether the kernel has Landlock, and lets this process use it.
bool landlock_is_available(void);

// Afterwards the process can start threads, but it cannot start a program or a process, make a
// socket or a memory file, signal or trace another process, or open a file.
//
// `may_reopen` lets it open the memory files that it holds again through /proc, for reading, as
// OpenEXR must. That takes Landlock, which binds only this thread and later ones: ask for it only
// in a process that has no other thread.
bool confine(Limits limits, bool may_reopen, Error *error);
