// Marks a hot loop to be compiled for AVX2 with BMI2, and for any x86-64, with the choice made when
// the program starts. That happens before ThreadSanitizer is ready, and clang 14 lacks these names.
#pragma once

// CLONED_WIDE adds a copy for AVX-512, which takes a third off resampling a panorama.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CLONED __attribute__((target_clones("arch=x86-64-v3", "default")))
#define CLONED_WIDE __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define CLONED
#define CLONED_WIDE
#endif
