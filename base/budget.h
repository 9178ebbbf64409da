// A fixed amount of something, such as memory, that threads reserve before they use it.
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct Budget Budget;

// All zeros holds nothing.
typedef struct {
    Budget *budget;
    size_t amount;
} Reservation;

// `what` names it in messages, and is borrowed.
Budget *budget_new(const char *what, size_t total);
void budget_free(Budget *budget);

size_t budget_total(const Budget *budget);
size_t budget_used(Budget *budget);

// Waits up to `patience` seconds for the amount to be free, and then fails as `busy`. Small amounts
// pass large ones that wait, so that pictures are never stuck behind an upload.
bool budget_reserve(Budget *budget, size_t amount, double patience, Reservation *reservation,
                    Error *error);

// Gives back all but `keep`.
void reservation_shrink(Reservation *reservation, size_t keep);
void reservation_release(Reservation *reservation);
