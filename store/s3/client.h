// Calls to S3 that outlast its passing faults, over connections that are reused. Thread-safe.
#pragma once

#include "store/s3/exchange.h"

typedef struct {
    S3Settings settings;
    GAsyncQueue *idle; // libcurl handles, each with its connection
    // While S3 does not answer, the clock_now() before which calls fail at once. Otherwise 0.
    _Atomic double resting_until;
} S3Client;

// `client` is to be closed even after a failure.
bool s3_client_open(S3Client *client, const char *location, Error *error);
void s3_client_close(S3Client *client);

// True for a 2xx. Otherwise reply->status is the last answer's, or 0, and a key that is missing is
// `not_found`. After a failure, reply->sends counts only the attempts that may have taken effect.
// `reply` is to be freed in any case.
bool s3_call(S3Client *client, const S3Request *request, S3Reply *reply, Error *error);

// The same where the reply is of no interest.
bool s3_send(S3Client *client, const S3Request *request, Error *error);

// Whether a call failed because its condition did not hold.
bool s3_condition_failed(const S3Reply *reply);
