// All that the client says. Names and messages come from files, zips and servers, so whatever in
// them could steer a terminal is spelled out instead. Safe to call from several threads.
#pragma once

#include "base/json.h"

// One line on standard output, for results, or on standard error, for everything else.
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void tell(const char *format, ...) G_GNUC_PRINTF(1, 2);

void say_json(const cJSON *json);

// A bar that stays below the other lines, where standard error is a terminal. It counts skies, and
// shows from when some are expected.
void progress_expect(int more);
void progress_advance(int done);
void progress_end(void);
