// A request and its reply, free of any HTTP library.
#pragma once

#include "base/budget.h"
#include "base/files.h"
#include "base/json.h"

typedef struct {
    const char *method;
    const char *target; // the path and query, as they were sent
    bool metrics_port;  // it came to the address that serves /metrics alone
    void *connection;
    const char *(*header)(void *connection, const char *name); // NULL if there is none
    bool (*abandoned)(void *connection);                       // whether the client has gone
} Request;

typedef struct {
    int status;
    GPtrArray *headers; // names and values in turn
    Buffer body;
    Span file;          // the body instead, unless its descriptor is -1; owned
    Reservation memory; // held until the body has been sent
} Reply;

Reply reply_new(void);
void reply_free(Reply *reply);

// The value must be printable ASCII: see header_text().
void reply_header(Reply *reply, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Anyone's text made fit for a header by percent-encoding what is not, for g_free().
char *header_text(const char *text);

// Each takes over its body.
void reply_text(Reply *reply, int status, const char *media_type, char *text);
void reply_json(Reply *reply, int status, cJSON *json);

// The RFC 9457 form of an error. The cause of a 5xx is left out: that is for the log.
cJSON *problem_to_json(const Error *error);
