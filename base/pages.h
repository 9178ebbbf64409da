// Large blocks of memory that will be written all over. The kernel supplies and takes back their
// pages in batches, on every processor, which is quicker than a fault for each page.
#pragma once

#include <stddef.h>

// NULL if there is not that much memory.
void *pages_allocate(size_t size);

// `size` is what was allocated. Accepts NULL.
void pages_free(void *memory, size_t size);
