// How much of the machine the daemon may use, and how it is shared out.
#pragma once

#include "server/options.h"

typedef struct {
    int workers, decoders;
    size_t cache_bytes, job_bytes;
} Resources;

// From the options, the process's control group and the machine.
Resources resources_plan(const Options *options);

// Sets up the allocator and the limit on descriptors. Call it before there are threads.
void resources_tune_process(void);
