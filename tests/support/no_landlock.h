#pragma once

#include <errno.h>
#include <seccomp.h>

#include "tests/support/check.h"

// From now on, this process and those that it starts see a kernel that has no Landlock.
static inline void lose_landlock(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
    assert_int_equal(seccomp_load(filter), 0);
    seccomp_release(filter);
}
