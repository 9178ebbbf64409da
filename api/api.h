// The HTTP interface of docs/api.md. Thread-safe; a call does its waiting on the caller's thread.
#pragma once

#include "api/exchange.h"
#include "library/library.h"

typedef struct {
    const char *token;       // if NULL, local programs are let in and web pages are not
    const char *link_secret; // signs the keys of preview links
    const char *cors_origin; // origins with commas between, "*", or ""
    const char *watermark;   // a PNG file, or ""
    const cJSON *presets;    // the operator's, or NULL
    int max_age;             // seconds
    size_t max_upload, max_material;
    int max_face, max_panorama, max_picture;
    double max_samples, max_link_samples;
} ApiOptions;

typedef struct Api Api;

// One request on its way through.
typedef struct Call Call;

// The options' text is borrowed. Accepts NULL to close.
Api *api_open(const ApiOptions *options, Library *library, Error *error);
void api_close(Api *api);

// Routes a request and checks its access, on the headers alone. `request` must outlive the call.
Call *api_begin(Api *api, const Request *request);

// Whether the call is already refused, so that its body is of no use.
bool call_is_refused(const Call *call);

// Refuses the call, unless it already is.
void call_refuse(Call *call, const Error *error);

// Refuses the call as `too_large` if its route takes no body of this many bytes.
void call_check_body_size(Call *call, uint64_t size);

// Does the work. The reply is the call's; the caller may take its body or file.
Reply *call_answer(Call *call, Span body);

// Logs and counts the call, and frees it with its reply.
void call_end(Call *call);
