// Runs work that mostly waits for the server, on as many threads as the user asks for.
#pragma once

#include "base/parallel.h"

enum { MAX_JOBS = 64 };

// Calls task(context, i) for each i below `count`, starting them in order, `width` at a time.
void jobs_run(int count, int width, ParallelTask *task, void *context);
