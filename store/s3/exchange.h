// One signed HTTP request to S3, and its reply.
#pragma once

#include <curl/curl.h>

#include "base/files.h"
#include "store/s3/settings.h"

typedef struct {
    const char *method;
    const char *key;      // after the store's prefix, or NULL for the bucket itself
    const char *query;    // encoded and sorted by name, since libcurl signs it as it is
    const char *if_match; // an object's tag
    bool if_absent;
    const char *mark;       // kept with the object that is put, and given back by a GET
    Bytes body;             // what a PUT sends,
    const Span *body_file;  // unless this is set
    const int *download_fd; // where a successful reply's body goes, if not into memory
} S3Request;

typedef struct {
    long status;
    Buffer body;
    char tag[128];
    char mark[65];
    char code[64];   // S3's name for an error
    char region[64]; // the bucket's, where S3 says
    time_t date;     // by the server's clock; -1 if it gave none
    int sends;       // how often the request may have reached the server
} S3Reply;

void s3_reply_free(S3Reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(S3Reply, s3_reply_free)

typedef enum {
    EXCHANGE_ANSWERED, // with any status
    EXCHANGE_BROKEN,   // no connection, or it broke
    EXCHANGE_TIMED_OUT,
    EXCHANGE_FAILED, // in a way that trying again will not mend
} Exchange;

// Sets `error` unless it was answered. `reply` starts as zeros, and is to be freed in any case.
Exchange s3_exchange(CURL *curl, const S3Settings *settings, const S3Request *request,
                     S3Reply *reply, Error *error);
