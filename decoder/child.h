// Runs a task in a confined child process, which serves that one job and ends.
//
// The daemon cannot fork, with its threads and EGL running, and starting the program afresh for
// each job would spend tens of milliseconds on loading libraries. So it keeps launchers: idle
// copies of the program, which never read a file and fork a child for each job.
#pragma once

#include "base/json.h"
#include "decoder/confine.h"

enum { MAX_CHILD_INPUTS = 8 };

// The descriptors that a task gets.
typedef struct {
    int inputs[MAX_CHILD_INPUTS]; // it can only read these
    int input_count;
    int output;      // or -1
    bool may_reopen; // set for the task: whether it wants to reopen files, and can
} ChildFiles;

typedef struct {
    // Runs before confinement, or is NULL. It may start threads.
    bool (*load)(Error *error);
    // It wants the files of memory_files_reserve(), and to open them by name. Not with `load`.
    bool reopens;
    // Runs confined, and adds its results to `reply`. The process ends when it returns.
    bool (*run)(const cJSON *request, const ChildFiles *files, cJSON *reply, Error *error);
} ChildTask;

typedef struct {
    int task; // an index into the program's tasks
    const cJSON *request;
    ChildFiles files;
    Limits limits;
    int timeout;          // seconds
    bool spare_processor; // see parallel_spare_processor()
} ChildJob;

// main() calls this first. It returns unless this process was started as a launcher.
void launcher_run_if_asked(int argc, char **argv, const ChildTask *tasks);

// As many launchers as there have been jobs at once. Thread-safe.
typedef struct Launchers Launchers;

Launchers *launchers_new(void);
// No job may be running. Accepts NULL.
void launchers_free(Launchers *launchers);

// Gives the task's reply, whose content the caller must check, or its error. The child has ended
// by then. A crash is `bad_image`, and running out of memory or time is `too_large`.
cJSON *child_run(Launchers *launchers, const ChildJob *job, Error *error);

// An error as a child sends it. The reader takes only the codes that decoding can give.
cJSON *child_error_to_json(const Error *error);
bool child_error_from_json(const cJSON *json, Error *error);

// Fails as for a child whose reply makes no sense.
bool child_fail_garbled(Error *error);
