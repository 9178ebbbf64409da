#include "store/s3/client.h"

#include <stdatomic.h>

#include "base/clock.h"

enum { MAX_ATTEMPTS = 4, MAX_TIME_OUTS = 2, MAX_IDLE_CONNECTIONS = 32 };

static const double first_backoff = 0.1, rest = 1; // seconds

bool s3_client_open(S3Client *client, const char *location, Error *error) {
    client->idle = g_async_queue_new_full(curl_easy_cleanup);
    return s3_settings_read(location, &client->settings, error);
}

void s3_client_close(S3Client *client) {
    g_async_queue_unref(client->idle);
    s3_settings_free(&client->settings);
}

static Exchange attempt(S3Client *client, const S3Request *request, S3Reply *reply, Error *error) {
    CURL *curl = g_async_queue_try_pop(client->idle);
    if (!curl)
        curl = curl_easy_init();
    if (!curl) {
        error_set(error, ERROR_BUSY, NULL, "libcurl could not start");
        return EXCHANGE_FAILED;
    }
    Exchange exchange = s3_exchange(curl, &client->settings, request, reply, error);
    if (g_async_queue_length(client->idle) < MAX_IDLE_CONNECTIONS)
        g_async_queue_push_front(client->idle, curl);
    else
        curl_easy_cleanup(curl);
    return exchange;
}

static bool is_missing(const S3Reply *reply) {
    // Any other 404, from a proxy or for the whole bucket, says nothing about the key.
    return reply->status == 404 && g_str_equal(reply->code, "NoSuchKey");
}

static bool is_full(const S3Reply *reply) {
    return reply->status == 507 || g_str_has_suffix(reply->code, "QuotaExceeded");
}

bool s3_condition_failed(const S3Reply *reply) {
    return reply->status == 412 || is_missing(reply);
}

// Whether the answer shows that its request changed nothing. A server's error does not.
static bool is_refusal(const S3Reply *reply) {
    return (reply->status >= 300 && reply->status < 500) || reply->status == 501 || is_full(reply);
}

static bool is_passing(const S3Reply *reply) {
    return (reply->status >= 500 && !is_refusal(reply)) || reply->status == 408 ||
           reply->status == 409 || reply->status == 429 ||
           g_str_equal(reply->code, "RequestTimeout") || g_str_equal(reply->code, "BadDigest");
}

static const char *advice(const char *code) {
    static const char *const table[][2] = {
        {"AccessDenied", "the key must be allowed to list, get, put and delete there"},
        {"AuthorizationHeaderMalformed", "check AWS_REGION"},
        {"ExpiredToken", "renew AWS_SESSION_TOKEN"},
        {"InvalidAccessKeyId", "check AWS_ACCESS_KEY_ID"},
        {"InvalidToken", "check AWS_SESSION_TOKEN"},
        {"NoSuchBucket", "create the bucket first"},
        {"NotImplemented", "the server must support conditional writes"},
        {"PermanentRedirect", "check AWS_REGION"},
        {"RequestTimeTooSkewed", "set this machine's clock"},
        {"SignatureDoesNotMatch", "check AWS_SECRET_ACCESS_KEY"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (g_str_equal(table[i][0], code))
            return table[i][1];
    return NULL;
}

static bool check_status(const S3Settings *settings, const S3Request *request, const S3Reply *reply,
                         Error *error) {
    if (reply->status / 100 == 2)
        return true;
    g_autoptr(GString) detail = g_string_new("");
    g_string_printf(detail, "S3 answered %ld %s to %s %s/%s%s", reply->status, reply->code,
                    request->method, settings->bucket_url, settings->prefix,
                    request->key ? request->key : "");
    if (*reply->region && !g_str_equal(reply->region, settings->region))
        g_string_append_printf(detail, ": set AWS_REGION to %s", reply->region);
    else if (advice(reply->code))
        g_string_append_printf(detail, ": %s", advice(reply->code));
    ErrorCode code = is_missing(reply) ? ERROR_NOT_FOUND
                     : is_full(reply)  ? ERROR_STORAGE_FULL
                                       : ERROR_STORAGE_UNAVAILABLE;
    return fail(error, code, NULL, "%s", detail->str);
}

// While S3 is silent, one call a second goes to see whether it is back. If all of them waited for
// their time-outs, they would soon hold every thread of the daemon.
static bool may_call(S3Client *client) {
    double until = client->resting_until, now = clock_now();
    return until == 0 || (now >= until && (atomic_compare_exchange_strong(&client->resting_until,
                                                                          &until, now + rest) ||
                                           until == 0));
}

// A random part of a doubling delay, so that replicas do not return in step.
static void back_off(int attempts) {
    double seconds = g_random_double_range(0, first_backoff * (1 << (attempts - 1)));
    g_usleep((gulong)(seconds * G_USEC_PER_SEC));
}

bool s3_call(S3Client *client, const S3Request *request, S3Reply *reply, Error *error) {
    *reply = (S3Reply){0};
    if (!may_call(client))
        return fail(error, ERROR_STORAGE_UNAVAILABLE, NULL, "S3 at %s is not answering",
                    client->settings.bucket_url);
    for (int attempts = 1, time_outs = 0;; attempts++) {
        Exchange exchange = attempt(client, request, reply, error);
        bool answered = exchange == EXCHANGE_ANSWERED;
        if (answered) {
            client->resting_until = 0;
            reply->sends -= is_refusal(reply);
        } else {
            reply->status = 0;
        }
        time_outs += exchange == EXCHANGE_TIMED_OUT;
        if (time_outs == MAX_TIME_OUTS)
            client->resting_until = clock_now() + rest;
        bool may_pass = answered ? is_passing(reply) : exchange != EXCHANGE_FAILED;
        if (!may_pass || attempts == MAX_ATTEMPTS || time_outs == MAX_TIME_OUTS)
            return answered && check_status(&client->settings, request, reply, error);
        s3_reply_free(reply);
        *reply = (S3Reply){.sends = reply->sends};
        back_off(attempts);
    }
}

bool s3_send(S3Client *client, const S3Request *request, Error *error) {
    g_auto(S3Reply) reply = {0};
    return s3_call(client, request, &reply, error);
}
