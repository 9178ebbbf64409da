// What the handlers share.
#pragma once

#include "api/api.h"
#include "api/keys.h"
#include "api/metrics.h"
#include "api/presets.h"
#include "api/routes.h"
#include "image/watermark.h"

struct Api {
    ApiOptions options;
    Library *library;
    Presets *presets;
    Watermark *watermark; // or NULL
    char **cors_origins;
    Metrics *metrics;
};

struct Call {
    Api *api;
    const Request *request;
    double start;
    char *path;
    Query *query;
    const Route *route; // NULL if none matched
    char *id, *name;    // from the path, decoded, or NULL
    Span body;

    bool has_key; // it came in by a preview link, which grants this
    Grant grant;

    Reply reply;
    bool refused;
    Error error;
    cJSON *problem_extras; // an object whose members join the problem's
    StageTimes times;
};

static inline const char *call_header(const Call *call, const char *name) {
    return call->request->header(call->request->connection, name);
}

// Whether the caller may use the route. Fills in the grant of a preview link.
bool access_check(Call *call, Error *error);

// Whether the request is a browser's question about another, which cors_add_headers() answers.
bool cors_is_preflight(const Call *call);
bool cors_allows(const Api *api, const char *origin);
void cors_add_headers(Call *call);

// Replies with the problem as a page, if the call was a browser's for a page. True if it did.
bool page_show_problem(Call *call, const cJSON *problem);

// A record as the API shows it.
cJSON *record_to_json(const Record *record);

// Gives the reply an ETag, and makes it a 304 if the client has that already. True if it did.
bool reply_if_unchanged(Call *call, const char *etag, const char *cache_control);
