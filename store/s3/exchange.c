#include "store/s3/exchange.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "store/backend.h"
#include "store/s3/xml.h"

#define MARK_HEADER "x-amz-meta-mark"
#define MAX_REPLY_IN_MEMORY (16 * MIB)

// In seconds: with no byte moving, and in all.
typedef struct {
    long silence, total;
} Patience;

// Pictures wait for reads. Writes may queue behind others, and giving one up leaves it in doubt.
static Patience patience_for(const S3Request *request) {
    if (request->body_file || request->download_fd)
        return (Patience){10, 900};
    return (Patience){g_str_equal(request->method, "GET") ? 2 : 20, 30};
}

typedef struct {
    CURL *curl;
    const S3Request *request;
    S3Reply *reply;
    struct curl_slist *headers;
    size_t uploaded;
    Patience patience;
    curl_off_t moved;
    double moved_at;
    bool failed_here; // `error` says why
    Error *error;
} Transfer;

static size_t upload_size(const S3Request *request) {
    return request->body_file ? request->body_file->size : request->body.size;
}

// Reads `*size` bytes of what a PUT sends, or sets that to how many were left.
static bool read_upload(const S3Request *request, size_t from, void *into, size_t *size,
                        Error *error) {
    const Span *file = request->body_file;
    *size = MIN(*size, upload_size(request) - from);
    if (file)
        return span_read((Span){file->fd, file->offset + from, *size}, into, error);
    if (*size > 0)
        memcpy(into, request->body.data + from, *size);
    return true;
}

static size_t on_upload(char *into, size_t size, size_t count, void *data) {
    Transfer *transfer = data;
    size *= count;
    transfer->failed_here =
        !read_upload(transfer->request, transfer->uploaded, into, &size, transfer->error);
    transfer->uploaded += size;
    return transfer->failed_here ? CURL_READFUNC_ABORT : size;
}

static int on_rewind(void *data, curl_off_t offset, G_GNUC_UNUSED int origin) {
    ((Transfer *)data)->uploaded = offset;
    return CURL_SEEKFUNC_OK;
}

static bool keep_download(Transfer *transfer, const char *bytes, size_t size) {
    S3Reply *reply = transfer->reply;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &reply->status);
    if (transfer->request->download_fd && reply->status == 200)
        return file_write(*transfer->request->download_fd, bytes, size, transfer->error);
    if (reply->body.size + size > MAX_REPLY_IN_MEMORY)
        return fail(transfer->error, ERROR_INTERNAL, NULL, "a reply from S3 is over %zu MiB",
                    MAX_REPLY_IN_MEMORY / MIB);
    return buffer_append(&reply->body, bytes, size, transfer->error);
}

static size_t on_download(char *bytes, size_t size, size_t count, void *data) {
    Transfer *transfer = data;
    transfer->failed_here = !keep_download(transfer, bytes, size * count);
    return transfer->failed_here ? CURL_WRITEFUNC_ERROR : size * count;
}

// libcurl calls this at least once a second, and gives up if it is true.
static int on_progress(void *data, G_GNUC_UNUSED curl_off_t to_receive, curl_off_t received,
                       G_GNUC_UNUSED curl_off_t to_send, curl_off_t sent) {
    Transfer *transfer = data;
    if (sweep_is_interrupted()) {
        transfer->failed_here = true;
        error_set(transfer->error, ERROR_STORAGE_UNAVAILABLE, NULL, "the daemon is stopping");
    }
    if (transfer->moved != received + sent) {
        transfer->moved = received + sent;
        transfer->moved_at = clock_now();
    }
    return transfer->failed_here || clock_now() - transfer->moved_at > transfer->patience.silence;
}

// When a reused connection dies unanswered, libcurl sends the request again without a word. The
// first one may have taken effect, so they are counted here.
static int on_send(void *data, G_GNUC_UNUSED char *address, G_GNUC_UNUSED char *local_address,
                   G_GNUC_UNUSED int port, G_GNUC_UNUSED int local_port) {
    ((Transfer *)data)->reply->sends++;
    return CURL_PREREQFUNC_OK;
}

static int on_socket(G_GNUC_UNUSED void *data, curl_socket_t socket,
                     G_GNUC_UNUSED curlsocktype purpose) {
    return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

static void set_callbacks(CURL *curl, Transfer *transfer) {
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_upload);
    curl_easy_setopt(curl, CURLOPT_READDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, on_rewind);
    curl_easy_setopt(curl, CURLOPT_SEEKDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_download);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, on_send);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, on_socket);
}

// Does nothing if `value` is NULL.
static void add_header(Transfer *transfer, const char *name, const char *value) {
    if (!value)
        return;
    g_autofree char *line = g_strconcat(name, ": ", value, NULL);
    transfer->headers = curl_slist_append(transfer->headers, line);
    if (!transfer->headers)
        abort(); // without its condition, a write would be a different one
}

static void set_request(Transfer *transfer, const S3Settings *settings) {
    CURL *curl = transfer->curl;
    const S3Request *request = transfer->request;
    g_autoptr(GString) url = g_string_new(settings->bucket_url);
    g_autofree char *path =
        g_strconcat("/", request->key ? settings->prefix : NULL, request->key, NULL);
    g_string_append_uri_escaped(url, path, "/", false);
    if (request->query)
        g_string_append_printf(url, "?%s", request->query);
    curl_easy_setopt(curl, CURLOPT_URL, url->str);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    if (g_str_equal(request->method, "PUT")) {
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)upload_size(request));
    }
    if (settings->ca_bundle)
        curl_easy_setopt(curl, CURLOPT_CAINFO, settings->ca_bundle);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, transfer->patience.total);
    add_header(transfer, "If-Match", request->if_match);
    add_header(transfer, "If-None-Match", request->if_absent ? "*" : NULL);
    add_header(transfer, MARK_HEADER, request->mark);
}

// Without this, SeaweedFS for one keeps an upload that was cut off as a shorter object.
static bool set_checksum(Transfer *transfer, Error *error) {
    if (!g_str_equal(transfer->request->method, "PUT"))
        return true;
    g_autoptr(GChecksum) md5 = g_checksum_new(G_CHECKSUM_MD5);
    uint8_t bytes[16384];
    for (size_t done = 0, size = sizeof bytes; size > 0; done += size) {
        if (!read_upload(transfer->request, done, bytes, &size, error))
            return false;
        g_checksum_update(md5, bytes, size);
    }
    size_t size = sizeof bytes;
    g_checksum_get_digest(md5, bytes, &size);
    g_autofree char *encoded = g_base64_encode(bytes, size);
    add_header(transfer, "Content-MD5", encoded);
    return true;
}

static bool set_signature(Transfer *transfer, const S3Settings *settings, Error *error) {
    g_autofree char *key_id = NULL, *secret_key = NULL, *token = NULL;
    if (!secret_read(&settings->key_id, &key_id, error) ||
        !secret_read(&settings->secret_key, &secret_key, error) ||
        !secret_read(&settings->session_token, &token, error))
        return false;
    g_autofree char *scope = g_strdup_printf("aws:amz:%s:s3", settings->region);
    curl_easy_setopt(transfer->curl, CURLOPT_AWS_SIGV4, scope);
    curl_easy_setopt(transfer->curl, CURLOPT_USERNAME, key_id);
    curl_easy_setopt(transfer->curl, CURLOPT_PASSWORD, secret_key);
    add_header(transfer, "x-amz-security-token", token);
    // libcurl leaves this header to us. For a file, the signature covers the checksum.
    Digest body = digest_sha256(transfer->request->body);
    add_header(transfer, "x-amz-content-sha256",
               transfer->request->body_file ? "UNSIGNED-PAYLOAD" : body.hex);
    curl_easy_setopt(transfer->curl, CURLOPT_HTTPHEADER, transfer->headers);
    return true;
}

static const char *reply_header(CURL *curl, const char *name) {
    struct curl_header *header;
    return curl_easy_header(curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value
                                                                                   : "";
}

// The rest of an error's body can repeat our credentials, so only the code is kept.
static void visit_error(void *data, const char *path, const char *text) {
    S3Reply *reply = data;
    if (g_str_equal(path, "/Error/Code"))
        g_strlcpy(reply->code, text, sizeof reply->code);
}

static void read_reply(CURL *curl, S3Reply *reply) {
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    g_strlcpy(reply->tag, reply_header(curl, "ETag"), sizeof reply->tag);
    g_strlcpy(reply->mark, reply_header(curl, MARK_HEADER), sizeof reply->mark);
    g_strlcpy(reply->region, reply_header(curl, "x-amz-bucket-region"), sizeof reply->region);
    reply->date = curl_getdate(reply_header(curl, "Date"), NULL);
    if (reply->status >= 300)
        xml_visit(buffer_bytes(&reply->body), visit_error, reply);
}

static Exchange explain_failure(CURLcode result, const S3Settings *settings, Error *error) {
    bool late = result == CURLE_OPERATION_TIMEDOUT || result == CURLE_ABORTED_BY_CALLBACK;
    bool untrusted = result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE;
    error_set(error, ERROR_STORAGE_UNAVAILABLE, NULL, "S3 at %s: %s%s", settings->bucket_url,
              late ? "no answer in time" : curl_easy_strerror(result),
              untrusted ? "; AWS_CA_BUNDLE names the certificates to trust" : "");
    return late ? EXCHANGE_TIMED_OUT : untrusted ? EXCHANGE_FAILED : EXCHANGE_BROKEN;
}

static bool empty_download(const int *fd, Error *error) {
    return !fd || (ftruncate(*fd, 0) == 0 && lseek(*fd, 0, SEEK_SET) == 0) ||
           fail_errno(error, "emptying a scratch file");
}

Exchange s3_exchange(CURL *curl, const S3Settings *settings, const S3Request *request,
                     S3Reply *reply, Error *error) {
    Transfer transfer = {
        .curl = curl,
        .request = request,
        .reply = reply,
        .patience = patience_for(request),
        .error = error,
    };
    set_callbacks(curl, &transfer);
    set_request(&transfer, settings);
    Exchange exchange = EXCHANGE_FAILED;
    if (empty_download(request->download_fd, error) && set_checksum(&transfer, error) &&
        set_signature(&transfer, settings, error)) {
        transfer.moved_at = clock_now();
        CURLcode result = curl_easy_perform(curl);
        if (result == CURLE_OK) {
            read_reply(curl, reply);
            exchange = EXCHANGE_ANSWERED;
        } else if (!transfer.failed_here) {
            exchange = explain_failure(result, settings, error);
        }
    }
    curl_easy_reset(curl); // keeps its connection
    curl_slist_free_all(transfer.headers);
    return exchange;
}

void s3_reply_free(S3Reply *reply) {
    buffer_free(&reply->body);
}
