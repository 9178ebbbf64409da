// What children do. A request has "files", "options" and perhaps "decided", an arrangement.
#pragma once

#include "decoder/child.h"

typedef enum {
    TASK_NOTHING,        // shows that a child can confine itself
    TASK_SURVEY,         // with "max_unpacked"; unpacks into the output, and replies with "skies"
    TASK_PLAN,           // replies with "plan"
    TASK_PREPARE,        // fills the output with the chain; "arrangement", findings and "look"
    TASK_PREPARE_BLOCKS, // the same, with Mesa loaded
} Task;

// In the order of Task.
extern const ChildTask decoder_tasks[];
