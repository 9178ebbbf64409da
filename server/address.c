#include "server/address.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t size;
} Endpoint;

static bool resolve(const char *address, Endpoint *endpoint, Error *error) {
    const char *colon = strrchr(address, ':');
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, 65535, NULL, NULL))
        return fail(error, ERROR_BAD_PARAMETER, NULL,
                    "an address is HOST:PORT, such as 127.0.0.1:8080 or [::]:8080, not \"%s\"",
                    address);
    g_autofree char *host =
        g_strstrip(g_strdelimit(g_strndup(address, colon - address), "[]", ' '));
    struct addrinfo *found;
    int problem = getaddrinfo(*host ? host : "0.0.0.0", colon + 1,
                              &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (problem)
        return fail(error, ERROR_BAD_PARAMETER, NULL, "%s: %s", address, gai_strerror(problem));
    *endpoint = (Endpoint){.size = found->ai_addrlen};
    memcpy(&endpoint->any, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static bool is_loopback(const Endpoint *endpoint) {
    return endpoint->any.sa_family == AF_INET6
               ? IN6_IS_ADDR_LOOPBACK(&endpoint->v6.sin6_addr)
               : ntohl(endpoint->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static void write_url(const Endpoint *endpoint, char *url, size_t size) {
    char host[NI_MAXHOST] = "", port[8] = "";
    getnameinfo(&endpoint->any, endpoint->size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(url, size, strchr(host, ':') ? "http://[%s]:%s" : "http://%s:%s", host, port);
}

bool listener_open(const char *address, Listener *listener, Error *error) {
    Endpoint endpoint;
    if (!resolve(address, &endpoint, error))
        return false;
    AUTO_CLOSE int fd = socket(endpoint.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(fd, &endpoint.any, endpoint.size) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, &endpoint.any, &endpoint.size) != 0)
        return fail_errno(error, "listening on %s", address);
    *listener = (Listener){.fd = g_steal_fd(&fd), .loopback = is_loopback(&endpoint)};
    write_url(&endpoint, listener->url, sizeof listener->url);
    return true;
}

// A daemon that listens on every address is asked on the loopback one.
static void aim_at_self(Endpoint *endpoint) {
    if (endpoint->any.sa_family == AF_INET && endpoint->v4.sin_addr.s_addr == INADDR_ANY)
        endpoint->v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (endpoint->any.sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&endpoint->v6.sin6_addr))
        endpoint->v6.sin6_addr = in6addr_loopback;
}

bool address_check_health(const char *address, Error *error) {
    Endpoint endpoint;
    if (!resolve(address, &endpoint, error))
        return false;
    aim_at_self(&endpoint);
    Listener daemon;
    write_url(&endpoint, daemon.url, sizeof daemon.url);
    g_autofree char *url = g_strconcat(daemon.url, "/healthz", NULL);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 5L);
    CURLcode result = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    return result == CURLE_OK ||
           fail(error, ERROR_INTERNAL, NULL, "%s: %s", url, curl_easy_strerror(result));
}
