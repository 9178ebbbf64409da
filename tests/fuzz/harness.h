// A fuzz target is a file tests/fuzz/fuzz_NAME.c that defines the first two functions here.
#pragma once

#include "base/bytes.h"

// Tries one input and returns 0. To report a wrong result, it aborts.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Calls fuzz_seed() with each good input that the search should start from.
void fuzz_make_seeds(void);

void fuzz_seed(Bytes seed);

// The same, and then frees it.
void fuzz_seed_buffer(Buffer seed);
