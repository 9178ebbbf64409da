// How much of the machine the daemon may use, and how it is shared out.
#pragma once

#include "server/options.h"

typedef struct {
    size_t memory;
    int processors;
} Machine;

typedef struct {
    int workers, decoders, connections;
    size_t cache_bytes, job_bytes;
} Resources;

// As far as the process's control group lets it be used.
Machine resources_find_machine(void);

// Logs what it has to cut.
Resources resources_plan(const Options *options, Machine machine);

// Sets up the allocator and the limit on descriptors. Call it before there are threads.
void resources_tune_process(void);
