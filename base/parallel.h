// Spreads one computation over the processors.
#pragma once

enum { PARALLEL_WIDEST = 64 };

typedef void ParallelTask(void *context, int index);

// Calls task(context, i) for each i below `count`, from several threads in any order, and returns
// when all are done.
void parallel_for(int count, ParallelTask *task, void *context);

// The same on `width` threads, at most PARALLEL_WIDEST, for work that waits more than it computes.
void parallel_spread(int count, int width, ParallelTask *task, void *context);

// The most threads that parallel_for() uses, its caller's included.
int parallel_width(void);

// From now on parallel_for() leaves one processor to others, unless there is only one. Call it
// before there are other threads.
void parallel_spare_processor(void);
