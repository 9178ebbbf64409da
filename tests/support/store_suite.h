// The tests that every kind of store must pass.
#pragma once

// Each test makes a store of its own under `parent`, a directory or an s3:// address. Gives the
// number that failed.
int run_store_suite(const char *name, const char *parent);
