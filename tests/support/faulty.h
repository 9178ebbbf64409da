// The daemon linked with tests/faulty/calls.c, whose versions of some C library calls go wrong when
// the test says so. The two share this structure through a mapped file.
#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "tests/support/daemon.h"

// Names that file.
#define FAULTS_VARIABLE "TEST_FAULTS"

typedef struct {
    Daemon *daemon;      // for the test alone
    char data[PATH_MAX]; // a step is a call that changes something under this directory

    // Each counts down to the step before which its fault comes. 0 is never.
    atomic_int steps_to_kill, steps_to_full_disk;
    atomic_bool disk_is_full;

    // Unless 0, aligned blocks of this size and more cannot be had. Mesa's images are such blocks.
    atomic_size_t too_many_bytes;
} Faulty;

// A cmocka test's set-up and tear-down, whose state is a Faulty.
int faulty_setup(void **state);
int faulty_teardown(void **state);
#define faulty_unit_test(test) cmocka_unit_test_setup_teardown(test, faulty_setup, faulty_teardown)

// The path of something in the daemon's data directory, for g_free().
char *data_path(const Daemon *daemon, const char *name);

// Whether its disk store holds just this many skies of six files, and its scratch folder nothing.
bool holds_only(const Daemon *daemon, int skies);
