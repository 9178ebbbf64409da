// What the daemon and a launcher say to each other, in single packets: an Order with its
// descriptors, and then an Outcome. Both ends are the same binary, and neither is a child.
#pragma once

#include <sys/socket.h>

#include "decoder/child.h"

#define LAUNCHER_ARGUMENT "--decoder-launcher"

// The launcher's end of the socket.
enum { LAUNCHER_SOCKET = 3 };

// The descriptors of an order. The job's inputs follow these, and then its output if it has one.
enum { ORDER_REQUEST, ORDER_REPLY, ORDER_STDERR, ORDER_INPUTS };
enum { MAX_ORDER_FILES = ORDER_INPUTS + MAX_CHILD_INPUTS + 1 };

typedef struct {
    int task;
    int input_count;
    Limits limits;
    int timeout;
    bool spare_processor;
} Order;

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(MAX_ORDER_FILES * sizeof(int))];
} OrderFiles;

typedef struct {
    int fork_errno; // or 0 if there was a child
    bool timed_out;
    int status; // as from waitpid()
} Outcome;

// Requests and replies are JSON in memory files that cannot grow, up to the file's position.
#define MAX_MESSAGE_BYTES (8 * MIB)
int message_file_new(void); // -1 with errno set on failure
bool message_write(int fd, const cJSON *message, Error *error);
cJSON *message_read(int fd, Error *error);
