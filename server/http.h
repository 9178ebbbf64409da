// Serves the API with libmicrohttpd. Each connection has a thread, which only ever waits: for its
// client, the store, a decoder or a worker. So handlers read from top to bottom, a stalled client
// costs a stack, and nothing that blocks can hold up another connection.
#pragma once

#include "api/api.h"

typedef struct {
    const char *scratch; // a directory for bodies on their way in
    int max_connections;
    int timeout;       // seconds that a client may stall or lag
    bool metrics_port; // serve only /metrics, to anyone
} HttpOptions;

typedef struct Http Http;

// `socket` is listening, and becomes the server's.
Http *http_start(int socket, const HttpOptions *options, Api *api, Error *error);

// Takes no more connections, finishes the requests in flight, and frees it. Accepts NULL.
void http_stop(Http *http);
