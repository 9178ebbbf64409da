// The log, on standard error: one line an event, whatever characters the message holds.
#pragma once

// A notice is always shown: it says where and how the daemon runs.
typedef enum { LOG_NOTICE = -1, LOG_ERROR, LOG_WARNING, LOG_INFO } LogLevel;

// Drops what is less grave than `level`. Call it before there are threads.
void log_set_level(LogLevel level);

void log_write(LogLevel level, const char *format, ...) __attribute__((format(printf, 2, 3)));
