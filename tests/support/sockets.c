#include "tests/support/sockets.h"

#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/support/crowd.h"

enum { RECEIVE_BYTES = 64 * 1024 };

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int try_to_connect(int port) {
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    check(fd >= 0, "no socket could be made");
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){RECEIVE_BYTES}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){NEVER, 0}, sizeof(struct timeval));
    struct sockaddr_in address = loopback(port);
    if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0)
        file_close(&fd);
    return fd;
}

int socket_open(int port, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    int fd = try_to_connect(port);
    check(fd >= 0 && socket_send(fd, text), "port %d takes no connection", port);
    return fd;
}

bool socket_send(int socket, const char *text) {
    return send(socket, text, strlen(text), MSG_NOSIGNAL) == (ssize_t)strlen(text);
}

bool socket_is_closed(int socket) {
    return poll(&(struct pollfd){socket, .events = POLLRDHUP}, 1, 0) > 0;
}

GString *socket_read_all(int socket) {
    GString *all = g_string_new(NULL);
    char piece[RECEIVE_BYTES];
    ssize_t count;
    while ((count = read(socket, piece, sizeof piece)) > 0)
        g_string_append_len(all, piece, count);
    check(count == 0 || errno == ECONNRESET, "the connection was never closed");
    return all;
}

bool port_is_open(int port) {
    AUTO_CLOSE int fd = try_to_connect(port);
    return fd >= 0;
}

int port_find_free(void) {
    AUTO_CLOSE int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = loopback(0);
    check(fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0,
          "no port is free");
    return ntohs(address.sin_port);
}
