// Many clients at once, and waiting for what other threads and processes do. A check that fails on
// a client's thread ends the test program.
#pragma once

#include "base/clock.h"
#include "tests/support/check.h"
#include "tests/support/daemon.h"

// Seconds after which what has not happened is taken never to. It is no measure of speed.
enum { NEVER = 180 };

#define wait_until(condition)                                                                      \
    for (double give_up = clock_now() + NEVER; !(condition); g_usleep(5000))                       \
    check(clock_now() < give_up, "it never came true that %s", #condition)

// Until no job holds memory, which means that the level cache has been written too.
#define wait_until_idle(daemon)                                                                    \
    wait_until(daemon_metric(daemon, "skyboxd_memory_reserved_bytes") == 0)

typedef struct Crowd Crowd;

// What a client does over and over, with seeded numbers of its own. True if it was served.
typedef bool Errand(void *context, GRand *random);

Crowd *crowd_start(int clients, Errand *errand, void *context);
// Waits until this many more errands have been served.
void crowd_wait(Crowd *crowd, int more);
// Lets the errands under way finish, frees it, and gives how many were served in all.
int crowd_stop(Crowd *crowd);
