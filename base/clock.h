#pragma once

#include <time.h>

// Seconds from an arbitrary start, on a clock that never goes back.
static inline double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// A time of clock_now(), as pthread_cond_clockwait() takes it for CLOCK_MONOTONIC.
static inline struct timespec clock_timespec(double seconds) {
    return (struct timespec){(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
}
