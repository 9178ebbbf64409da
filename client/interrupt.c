#include "client/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_int caught;

static void on_signal(int number) {
    if (atomic_exchange(&caught, number) == SIGINT && number == SIGINT)
        interrupt_deliver();
}

void interrupt_defer(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (signal(numbers[i], on_signal) == SIG_IGN) // as under nohup
            signal(numbers[i], SIG_IGN);
}

bool is_interrupted(void) {
    return caught != 0;
}

bool check_not_interrupted(Error *error) {
    return !is_interrupted() || fail(error, ERROR_INTERNAL, NULL, "%s", "");
}

void interrupt_deliver(void) {
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
}
