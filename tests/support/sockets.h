// Bare connections to a loopback port, for clients that libcurl is too well-behaved to play.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Connects with a small receive buffer, and sends the text. The caller closes it.
int socket_open(int port, const char *format, ...) G_GNUC_PRINTF(2, 3);

// False once the other end has gone.
bool socket_send(int socket, const char *text);

// Whether the other end has closed it, without waiting.
bool socket_is_closed(int socket);

// All that comes until the other end closes it.
GString *socket_read_all(int socket);

bool port_is_open(int port);
// One that nothing listens on just now.
int port_find_free(void);
