#include "base/log.h"

#include <glib.h>
#include <stdio.h>
#include <time.h>

static LogLevel threshold = LOG_INFO;

void log_set_level(LogLevel level) {
    threshold = level;
}

void log_write(LogLevel level, const char *format, ...) {
    static const char *const names[] = {"notice", "error", "warning", "info"};
    if (level > threshold)
        return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char now[32];
    strftime(now, sizeof now, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    g_autofree char *line = g_strescape(message, "\"");
    fprintf(stderr, "%s %s %s\n", now, names[level - LOG_NOTICE], line);
}
