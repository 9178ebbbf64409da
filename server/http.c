#include "server/http.h"

#include <math.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "server/watchdog.h"

enum {
    SLOWEST_BYTES_A_SECOND = 32 * 1024,
    CONNECTION_BYTES = 128 * 1024, // for the headers, and then each piece of the body
    STACK_BYTES = 1024 * 1024,
};

// A client that is cut off while it sends sees a broken pipe in place of our answer, so this much
// of a refused body is read and thrown away.
#define MOST_TO_DISCARD (256 * MIB)
// A larger one is answered first, and then read for this long, in which a proxy sees the answer.
#define SECONDS_TO_LINGER 1.0

struct Http {
    HttpOptions options;
    Api *api;
    struct MHD_Daemon *daemon;
    Watchdog *watchdog;
    atomic_int in_flight;
    atomic_bool stopping;
};

typedef struct {
    Http *http;
    struct MHD_Connection *connection;
    char *target, *method;
    Request request;
    Call *call; // NULL until the headers are in
    double start;
    Span body;
    size_t discarded;
    bool answered_early;
} Exchange;

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static const char *find_header(void *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool client_has_gone(void *connection) {
    return poll(&(struct pollfd){socket_of(connection), .events = POLLRDHUP}, 1, 0) > 0;
}

// Gives the client the time-out, and the time that `bytes` take at the slowest rate allowed.
static void set_deadline(const Exchange *exchange, double start, size_t bytes) {
    Watch *watch = MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
                       ->socket_context;
    watch_set_deadline(watch, start + exchange->http->options.timeout +
                                  (double)bytes / SLOWEST_BYTES_A_SECOND);
}

static ssize_t read_nothing(void *context, uint64_t position, char *into, size_t room) {
    (void)context, (void)position, (void)into, (void)room;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

// A 304's Content-Length would have to be that of the picture, which was not drawn. libmicrohttpd
// 0.9.75 leaves it out only for chunks, which it wrongly ends with a stray one, or for a closed
// connection. So this costs the connection.
static struct MHD_Response *make_lengthless_body(void) {
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    if (response)
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    return response;
}

static struct MHD_Response *make_body(const Reply *reply) {
    if (reply->status == MHD_HTTP_NOT_MODIFIED)
        return make_lengthless_body();
    if (reply->file.fd >= 0)
        return MHD_create_response_from_fd_at_offset64(reply->file.size, reply->file.fd,
                                                       reply->file.offset);
    return MHD_create_response_from_buffer(reply->body.size, reply->body.data,
                                           MHD_RESPMEM_PERSISTENT);
}

static struct MHD_Response *make_response(Reply *reply) {
    struct MHD_Response *response = make_body(reply);
    if (!response)
        return NULL;
    reply->file.fd = -1; // the response closes it
    for (unsigned i = 0; i < reply->headers->len; i += 2)
        MHD_add_response_header(response, reply->headers->pdata[i], reply->headers->pdata[i + 1]);
    return response;
}

static enum MHD_Result answer(Exchange *exchange) {
    set_deadline(exchange, INFINITY, 0); // the wait is ours now
    Reply *reply = call_answer(exchange->call, exchange->body);
    file_close(&exchange->body.fd);
    if (exchange->http->stopping)
        reply_header(reply, "Connection", "close");
    set_deadline(exchange, clock_now(), reply->body.size + reply->file.size);
    struct MHD_Response *response = make_response(reply);
    if (!response)
        return MHD_NO;
    enum MHD_Result queued = MHD_queue_response(exchange->connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result take_headers(Exchange *exchange, const char *method) {
    Http *http = exchange->http;
    http->in_flight++;
    exchange->start = clock_now();
    set_deadline(exchange, exchange->start, 0);
    exchange->method = g_strdup(method);
    exchange->request =
        (Request){exchange->method,     exchange->target, http->options.metrics_port,
                  exchange->connection, find_header,      client_has_gone};
    exchange->call = api_begin(http->api, &exchange->request);

    const char *length = find_header(exchange->connection, "Content-Length");
    uint64_t declared = length ? g_ascii_strtoull(length, NULL, 10) : 0;
    call_check_body_size(exchange->call, declared);
    // An answer now closes the connection, so it is for a client that waits or would send too much.
    bool waits = find_header(exchange->connection, "Expect");
    exchange->answered_early =
        call_is_refused(exchange->call) && (waits || declared > MOST_TO_DISCARD);
    return exchange->answered_early ? answer(exchange) : MHD_YES;
}

static bool spool(Exchange *exchange, const char *data, size_t size, Error *error) {
    Span *body = &exchange->body;
    if (body->fd < 0)
        body->fd = file_open_scratch(exchange->http->options.scratch, error);
    body->size += size;
    return body->fd >= 0 && file_write(body->fd, data, size, error);
}

static enum MHD_Result take_body(Exchange *exchange, const char *data, size_t size) {
    Error error;
    call_check_body_size(exchange->call, exchange->body.size + size);
    if (!call_is_refused(exchange->call) && !spool(exchange, data, size, &error))
        call_refuse(exchange->call, &error);
    if (call_is_refused(exchange->call)) {
        file_close(&exchange->body.fd);
        exchange->discarded += size;
    }
    set_deadline(exchange, exchange->start, exchange->body.size + exchange->discarded);
    return exchange->discarded <= MOST_TO_DISCARD ? MHD_YES : MHD_NO;
}

static enum MHD_Result on_request(void *http, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **state) {
    (void)http, (void)connection, (void)path, (void)version;
    Exchange *exchange = *state;
    if (!exchange->call)
        return take_headers(exchange, method);
    size_t taken = *size;
    *size = 0;
    return taken > 0 ? take_body(exchange, data, taken) : answer(exchange);
}

// The only place where the target is seen as it was sent.
static void *on_request_line(void *http, const char *target, struct MHD_Connection *connection) {
    Exchange exchange = {http, connection, g_strdup(target ? target : ""), .body.fd = -1};
    return g_memdup2(&exchange, sizeof exchange);
}

// Closing a socket that has bytes unread resets it, which can destroy the answer on its way.
static void linger(int socket) {
    shutdown(socket, SHUT_WR);
    char ignored[16384];
    for (double end = clock_now() + SECONDS_TO_LINGER, left; (left = end - clock_now()) > 0;)
        if (poll(&(struct pollfd){socket, .events = POLLIN}, 1, (int)(left * 1000)) <= 0 ||
            read(socket, ignored, sizeof ignored) <= 0)
            return;
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode reason) {
    Http *http = context;
    Exchange *exchange = g_steal_pointer(state);
    if (!exchange)
        return;
    set_deadline(exchange, clock_now(), 0); // for the next request's headers
    file_close(&exchange->body.fd);
    if (exchange->call) {
        call_end(exchange->call);
        http->in_flight--;
    }
    if (exchange->answered_early && reason == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        linger(socket_of(connection));
    g_free(exchange->target);
    g_free(exchange->method);
    g_free(exchange);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **watch,
                          enum MHD_ConnectionNotificationCode event) {
    Http *http = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *watch =
            watch_begin(http->watchdog, socket_of(connection), clock_now() + http->options.timeout);
    else
        watch_end(*watch);
}

Http *http_start(int socket, const HttpOptions *options, Api *api, Error *error) {
    Http *http = g_new(Http, 1);
    *http = (Http){.options = *options, .api = api, .watchdog = watchdog_start()};
    struct MHD_OptionItem settings[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, options->max_connections, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, options->timeout, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, STACK_BYTES, NULL},
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, true, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, http},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_request_line, http},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_end, http},
        {MHD_OPTION_END, 0, NULL},
    };
    http->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        on_request, http, MHD_OPTION_ARRAY, settings, MHD_OPTION_END);
    if (!http->daemon) {
        error_set_errno(error, "starting the HTTP server");
        g_clear_pointer(&http, http_stop);
    }
    return http;
}

void http_stop(Http *http) {
    if (!http)
        return;
    if (http->daemon) {
        http->stopping = true;
        AUTO_CLOSE int socket = MHD_quiesce_daemon(http->daemon);
        shutdown(socket, SHUT_RDWR); // newcomers are refused at once, and can go elsewhere
        // The first wait lets requests that have arrived be read.
        do
            g_usleep(20 * 1000);
        while (http->in_flight > 0);
        MHD_stop_daemon(http->daemon);
    }
    watchdog_stop(http->watchdog);
    g_free(http);
}
