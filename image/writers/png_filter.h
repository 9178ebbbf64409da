// PNG's row filters, which turn pixels into small differences from their neighbours.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FILTER_OVERRUN = 4 };

typedef enum { FILTER_SUB = 1, FILTER_PAETH = 4 } Filter;

typedef struct {
    const uint8_t *rgba, *above; // Sub does not read the row above
    int width;
    uint8_t *scratch; // as long as a row
} FilterRow;

// The one that should make this row, and those near it, smaller.
Filter filter_choose(const FilterRow *row);

// Writes the filter's number, and then three or four bytes a pixel. May write FILTER_OVERRUN more.
void filter_apply(const FilterRow *row, Filter filter, bool alpha, uint8_t *filtered);
