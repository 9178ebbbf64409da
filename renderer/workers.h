// The threads that hold OpenGL contexts. They take turns at jobs in slices of time, so a small
// picture never waits for the whole of a large one.
#pragma once

#include "renderer/canvas.h"

typedef enum { STEP_MORE, STEP_DONE, STEP_FAILED } StepResult;

// Does a short piece of a job. The next piece may fall to another worker.
typedef StepResult Step(Canvas *canvas, void *job, Error *error);

typedef struct Workers Workers;

// Each worker does the job `prepare`, one after another, before the call returns.
Workers *workers_start(Egl *egl, int count, Step *prepare, void *job, Error *error);

// Call it once no job is under way. Accepts NULL.
void workers_stop(Workers *workers);

// Has the workers call `step` until it is done or fails, and waits for that.
bool workers_run(Workers *workers, Step *step, void *job, Error *error);

// Has every worker let go of deleted textures, as soon as its present step is over.
void workers_release_textures(Workers *workers);

// Whether every worker is stuck in a step.
bool workers_are_stuck(Workers *workers);
