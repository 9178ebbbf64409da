// HOST:PORT, as --listen gives it.
#pragma once

#include <netdb.h>

#include "base/error.h"

typedef struct {
    int fd;
    bool loopback;
    char url[NI_MAXHOST + 32]; // with the port that it got
} Listener;

bool listener_open(const char *address, Listener *listener, Error *error);

// Asks the daemon that listens there for /healthz.
bool address_check_health(const char *address, Error *error);
