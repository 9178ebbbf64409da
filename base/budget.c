#include "base/budget.h"

#include <glib.h>
#include <pthread.h>

#include "base/clock.h"

struct Budget {
    const char *what;
    size_t total, used;
    pthread_mutex_t lock;
    pthread_cond_t freed;
};

Budget *budget_new(const char *what, size_t total) {
    Budget *budget = g_new(Budget, 1);
    *budget = (Budget){what, total, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return budget;
}

void budget_free(Budget *budget) {
    g_free(budget);
}

size_t budget_total(const Budget *budget) {
    return budget->total;
}

size_t budget_used(Budget *budget) {
    pthread_mutex_lock(&budget->lock);
    size_t used = budget->used;
    pthread_mutex_unlock(&budget->lock);
    return used;
}

bool budget_reserve(Budget *budget, size_t amount, double patience, Reservation *reservation,
                    Error *error) {
    struct timespec deadline = clock_timespec(clock_now() + patience);
    pthread_mutex_lock(&budget->lock);
    int late = 0;
    while (amount > budget->total - budget->used && !late)
        late = pthread_cond_clockwait(&budget->freed, &budget->lock, CLOCK_MONOTONIC, &deadline);
    if (!late) {
        budget->used += amount;
        *reservation = (Reservation){budget, amount};
    }
    pthread_mutex_unlock(&budget->lock);
    return !late ||
           fail(error, ERROR_BUSY, NULL, "no %s came free in %g s", budget->what, patience);
}

void reservation_shrink(Reservation *reservation, size_t keep) {
    if (keep >= reservation->amount)
        return;
    Budget *budget = reservation->budget;
    pthread_mutex_lock(&budget->lock);
    budget->used -= reservation->amount - keep;
    pthread_cond_broadcast(&budget->freed);
    pthread_mutex_unlock(&budget->lock);
    reservation->amount = keep;
}

void reservation_release(Reservation *reservation) {
    reservation_shrink(reservation, 0);
}
