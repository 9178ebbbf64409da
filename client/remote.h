// Requests to the daemon. They may be made from several threads, each on its own connection.
#pragma once

#include "client/arguments.h"
#include "client/records.h"

typedef struct {
    const char *method;          // NULL is GET
    const char *path;            // escaped, perhaps with the start of a query
    const GPtrArray *parameters; // each "name=value", not escaped; or NULL
    const GPtrArray *files;      // SourceFiles to send as a form, or NULL
    const char *material;        // the path of one to send with them, or NULL
    const char *json;            // a body, or NULL
    bool tidying;                // it is made even after Ctrl-C
} Request;

typedef struct {
    long status; // 0 if no reply came
    Buffer body;
    cJSON *json; // NULL unless the body is JSON
    char *media_type, *corrections;
} Reply;

void reply_free(Reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_free)

// Waits and tries again while the server says 503. A refusal's error is in the server's words, and
// its reply is kept too. Ctrl-C cuts a request short, unless the server may already be storing it.
bool remote_call(const Arguments *arguments, Request request, Reply *reply, Error *error);

// The JSON of a reply that must have some, or NULL.
cJSON *remote_json(const Arguments *arguments, Request request, Error *error);

// Adds the records whose ids start with `prefix` to the array, from all pages.
bool remote_list(const Arguments *arguments, const char *prefix, cJSON *records, Error *error);

// A path of the server as a whole URL for strangers, so with no user or password. For g_free().
char *remote_public_url(const Arguments *arguments, const char *path);

// "/skyboxes/ID" and then `rest`, for g_free().
char *sky_path(const char *id, const char *rest);

// Whether the error is that no daemon answered, which no other request would escape.
bool error_is_no_server(const Error *error);

// Sleeps before another attempt, counted from 0. False if there should be none.
bool wait_to_retry(int attempt, double seconds, bool tidying);
