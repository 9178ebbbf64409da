// cmocka, and assertions on our errors.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// Both cmocka and base/error.h have a fail(). Tests get ours, and check_failed() for theirs.
#pragma push_macro("fail")
#undef fail
#include <cmocka.h>
#undef fail
#undef fail_msg
#pragma pop_macro("fail")

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

// Ends the test with a printf-style message.
#define check_failed(...)                                                                          \
    (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort())

#define check(condition, ...) ((condition) ? (void)0 : check_failed(__VA_ARGS__))

// That a call which fills in `error` succeeded.
#define check_ok(call, error) check(call, "%s: %s", #call, (error).detail)

#define check_contains(text, part)                                                                 \
    check(strstr(text, part), "\"%s\" lacks \"%s\"", (const char *)(text), (const char *)(part))

// That the call failed with this code, and a detail that holds `words`.
#define check_refused(call, error, expected, words)                                                \
    (check(!(call), "%s succeeded", #call),                                                        \
     check((error).code == (expected), "%s: %s", error_name((error).code), (error).detail),        \
     check_contains((error).detail, words))
