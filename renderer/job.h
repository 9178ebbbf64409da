// One drawing on its way through the workers: load the sky if need be, light the probes, and then
// draw the picture in strips.
#pragma once

#include "renderer/cache.h"
#include "renderer/workers.h"

// Waits for the cache on the calling thread, so no worker ever waits for another.
bool job_run(Workers *workers, Cache *cache, const Drawing *drawing, const Plan *plan,
             DrawTimes *times, Error *error);
