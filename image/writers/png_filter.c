#include "image/writers/png_filter.h"

#include <glib.h>
#include <string.h>

#include "base/cloned.h"

// Loops of this fixed length are what the compiler vectorises at -O2.
enum { STEP = 32 };

// The specification's predictor, rearranged so that no step needs more than eight bits: a corner
// in the third of the range next to one neighbour, or beyond it, chooses the other neighbour.
static inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
    uint8_t low = MIN(left, above), high = MAX(left, above);
    uint8_t raised = MAX(corner, low), between = MIN(raised, high);
    uint8_t over_low = between - low, under_high = high - between;
    uint8_t half_over = over_low >> 1, half_under = under_high >> 1;
    uint8_t unless_high = under_high <= half_over ? low : corner;
    return over_low <= half_under ? high : unless_high;
}

static inline __attribute__((always_inline)) void subtract_span(const uint8_t *rgba,
                                                                const uint8_t *above, int size,
                                                                Filter filter,
                                                                uint8_t *restrict residuals) {
    if (filter == FILTER_SUB)
        for (ptrdiff_t i = 0; i < size; i++)
            residuals[i] = rgba[i] - rgba[i - 4];
    else
        for (ptrdiff_t i = 0; i < size; i++)
            residuals[i] = rgba[i] - paeth(rgba[i - 4], above[i], above[i - 4]);
}

// Four bytes a pixel.
CLONED static void subtract(FilterRow row, Filter filter, uint8_t *restrict residuals) {
    int size = 4 * row.width, at = 0;
    for (; at < 4; at++)
        residuals[at] = row.rgba[at] - (filter == FILTER_SUB ? 0 : row.above[at]);
    for (; at + STEP <= size; at += STEP)
        subtract_span(row.rgba + at, row.above + at, STEP, filter, residuals + at);
    subtract_span(row.rgba + at, row.above + at, size - at, filter, residuals + at);
}

// Roughly in step with the bits that residuals take: zeros are nearly free, and large ones all
// alike.
CLONED static unsigned cost_of(const uint8_t *residuals, size_t size) {
    unsigned cost = 0;
    for (size_t at = 0; at + STEP <= size; at += STEP) {
        uint8_t sum = 0;
        for (size_t i = 0; i < STEP; i++) {
            uint8_t negated = -residuals[at + i], distance = MIN(residuals[at + i], negated);
            sum += MIN(distance, 3);
        }
        cost += sum;
    }
    return cost;
}

// Paeth suits magnified detail, but takes longer, and breaks up the runs of zeros in star fields
// and gradients. So it has to win clearly.
Filter filter_choose(const FilterRow *row) {
    subtract(*row, FILTER_SUB, row->scratch);
    unsigned with_sub = cost_of(row->scratch, 4 * row->width);
    subtract(*row, FILTER_PAETH, row->scratch);
    unsigned with_paeth = cost_of(row->scratch, 4 * row->width);
    return with_paeth < with_sub - with_sub / 8 ? FILTER_PAETH : FILTER_SUB;
}

CLONED static void drop_alpha(const uint8_t *rgba, int width, uint8_t *rgb) {
    typedef uint8_t FourPixels __attribute__((vector_size(16)));
    int x = 0;
#pragma GCC unroll 4
    for (; x + 4 <= width; x += 4, rgba += 16, rgb += 12) {
        FourPixels in;
        memcpy(&in, rgba, sizeof in);
        FourPixels out =
            __builtin_shufflevector(in, in, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15);
        memcpy(rgb, &out, sizeof out);
    }
    for (; x < width; x++, rgba += 4, rgb += 3)
        memcpy(rgb, rgba, 3);
}

void filter_apply(const FilterRow *row, Filter filter, bool alpha, uint8_t *filtered) {
    *filtered++ = filter;
    subtract(*row, filter, alpha ? filtered : row->scratch);
    if (!alpha)
        drop_alpha(row->scratch, row->width, filtered);
}
