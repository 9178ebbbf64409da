#include "tests/support/crowd.h"

#include <pthread.h>
#include <stdatomic.h>

struct Crowd {
    Errand *errand;
    void *context;
    atomic_int served;
    atomic_bool stopping;
    int clients;
    pthread_t threads[];
};

static void *run_errands(void *argument) {
    static atomic_uint seed;
    Crowd *crowd = argument;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed++);
    while (!crowd->stopping)
        crowd->served += crowd->errand(crowd->context, random);
    return NULL;
}

Crowd *crowd_start(int clients, Errand *errand, void *context) {
    Crowd *crowd = g_malloc(sizeof *crowd + clients * sizeof(pthread_t));
    *crowd = (Crowd){errand, context, .clients = clients};
    for (int i = 0; i < clients; i++)
        assert_int_equal(pthread_create(&crowd->threads[i], NULL, run_errands, crowd), 0);
    return crowd;
}

void crowd_wait(Crowd *crowd, int more) {
    int goal = crowd->served + more;
    wait_until(crowd->served >= goal);
}

int crowd_stop(Crowd *crowd) {
    crowd->stopping = true;
    for (int i = 0; i < crowd->clients; i++)
        pthread_join(crowd->threads[i], NULL);
    int served = crowd->served;
    g_free(crowd);
    return served;
}
