// A bucket in memory on a loopback port, with the faults that real servers will not show on demand.
// It checks no signatures: `make check-s3` has a real server for that.
#pragma once

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#define MOCK_S3_BUCKET "s3://bucket"
#define MOCK_S3_SECRET "the/secret+key"

// All zeros is a sound server.
typedef struct {
    bool ignores_if_none_match, ignores_if_match, ignores_if_match_on_delete;
    bool ignores_if_match_on_missing;

    // The next `count` requests whose "METHOD /bucket/key" starts with `requests` go wrong:
    int count;
    const char *requests;
    const char *code;      // they get S3's error of this name, or else a page of HTML,
    int status;            // with this status, or with 0 a closed connection;
    bool stall;            // but only once the faults are changed, if this is set.
    bool act_first;        // Whether they take effect all the same,
    const char *overwrite; // and what another writer then puts there, if anything.
} S3Faults;

typedef struct {
    struct MHD_Daemon *server;
    int port;
    atomic_int requests, connections;
    pthread_mutex_t lock; // for the rest
    pthread_cond_t faults_changed;
    S3Faults faults;
    GTree *objects;
    char *credentials; // the last request's Authorization and session token
} MockS3;

// Also points the AWS_* variables at it.
MockS3 *mock_s3_start(void);
void mock_s3_free(MockS3 *mock);

// Closes its port, and opens it again with the same objects.
void mock_s3_stop(MockS3 *mock);
void mock_s3_listen(MockS3 *mock);

void mock_s3_set_faults(MockS3 *mock, S3Faults faults);

// Writes an object as if that had been done `age` seconds ago.
void mock_s3_put(MockS3 *mock, const char *key, const char *text, int age);

// That it holds these keys, sorted and joined by spaces.
void mock_s3_check_keys(MockS3 *mock, const char *expected);

// Unsets the AWS_* variables, then sets those that are given as "NAME=value", up to a NULL.
void set_aws_variables(const char *assignment, ...);
