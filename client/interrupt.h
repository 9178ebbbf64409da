// Ctrl-C, put off until the server is tidy and no file is half written. A second one ends the
// program at once.
#pragma once

#include "base/error.h"

void interrupt_defer(void);

bool is_interrupted(void);

// Fails, with nothing to say, once a signal has come.
bool check_not_interrupted(Error *error);

// Ends the program by the signal that came, if one did, so that a shell's loop stops too.
void interrupt_deliver(void);
