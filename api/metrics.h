// Counts of calls and of where their time went. Thread-safe.
#pragma once

#include "api/routes.h"

typedef enum {
    STAGE_DECODE,
    STAGE_STORE,
    STAGE_QUEUE,
    STAGE_LOAD,
    STAGE_DRAW,
    STAGE_ENCODE,
    STAGE_COUNT
} Stage;

// Zero for a stage that a call did not go through.
typedef struct {
    double seconds[STAGE_COUNT];
} StageTimes;

typedef struct Metrics Metrics;

// For g_free().
Metrics *metrics_new(void);

// `route` is NULL for a request that matched none.
void metrics_count(Metrics *metrics, const Route *route, int status, double seconds,
                   const StageTimes *times);

// Adds the Server-Timing header.
void reply_with_timing(Call *call);
