#include "tests/support/mock_s3.h"

#include <arpa/inet.h>
#include <microhttpd.h>

#include "tests/support/check.h"

#define BUCKET_PATH "/bucket/"

enum { PAGE_SIZE = 3 }; // small, so that short lists have pages

typedef struct {
    GBytes *content;
    char *tag, *mark;
    time_t modified;
} Object;

typedef struct {
    struct MHD_Connection *connection;
    const char *method, *key;
    GString *body;
} Request;

typedef struct {
    int status;
    GString *body;
    const Object *object; // gives the headers
} Answer;

static void free_object(void *data) {
    Object *object = data;
    g_bytes_unref(object->content);
    g_free(object->tag);
    g_free(object->mark);
    g_free(object);
}

static Object *put_object(MockS3 *mock, const char *key, const char *text, size_t size) {
    Object *object = g_new0(Object, 1);
    object->content = g_bytes_new(text, size);
    g_autofree char *md5 = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, object->content);
    object->tag = g_strdup_printf("\"%s\"", md5);
    object->modified = time(NULL);
    g_tree_insert(mock->objects, g_strdup(key), object);
    return object;
}

static const char *header(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static const char *parameter(const Request *request, const char *name) {
    const char *value =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
    return value ? value : "";
}

static void set_error(Answer *answer, int status, const char *code) {
    *answer = (Answer){status, answer->body, NULL};
    // Real servers too repeat what they were sent.
    if (code)
        g_string_printf(answer->body, "<Error><Code>%s</Code><Message>%s</Message></Error>", code,
                        MOCK_S3_SECRET);
    else
        g_string_assign(answer->body, "<html><body>nginx</body></html>");
}

static void list_object(GString *xml, const char *key, const Object *object) {
    g_autoptr(GDateTime) modified = g_date_time_new_from_unix_utc(object->modified);
    g_autofree char *date = g_date_time_format(modified, "%FT%T.000Z");
    g_autofree char *entry = g_markup_printf_escaped(
        "<Contents><Key>%s</Key><LastModified>%s</LastModified><ETag>%s</ETag><Size>%zu</Size>"
        "</Contents>",
        key, date, object->tag, g_bytes_get_size(object->content));
    g_string_append(xml, entry);
}

static void list_objects(MockS3 *mock, const Request *request, GString *xml) {
    const char *token = parameter(request, "continuation-token");
    const char *last = *token ? token : parameter(request, "start-after");
    long room = MIN(strtol(parameter(request, "max-keys"), NULL, 10), PAGE_SIZE);
    g_string_assign(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ListBucketResult>");
    for (GTreeNode *node = g_tree_upper_bound(mock->objects, last); node;
         node = g_tree_node_next(node)) {
        if (!g_str_has_prefix(g_tree_node_key(node), parameter(request, "prefix")))
            continue;
        if (room-- == 0) {
            g_autofree char *more = g_markup_printf_escaped(
                "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>",
                last);
            g_string_append(xml, more);
            break;
        }
        last = g_tree_node_key(node);
        list_object(xml, last, g_tree_node_value(node));
    }
    g_string_append(xml, "</ListBucketResult>");
}

// The status with which the request's condition turns it down, or 0.
static int refusal(const S3Faults *faults, const Request *request, const Object *object) {
    const char *tag = header(request, "If-Match");
    if (header(request, "If-None-Match") && object && !faults->ignores_if_none_match)
        return 412;
    if (!tag || faults->ignores_if_match ||
        (faults->ignores_if_match_on_delete && g_str_equal(request->method, "DELETE")))
        return 0;
    if (!object)
        return faults->ignores_if_match_on_missing ? 0 : 404;
    return g_str_equal(tag, object->tag) ? 0 : 412;
}

static bool has_right_checksum(const Request *request) {
    g_autoptr(GChecksum) md5 = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(md5, (const guchar *)request->body->str, request->body->len);
    uint8_t digest[16];
    g_checksum_get_digest(md5, digest, &(size_t){sizeof digest});
    g_autofree char *encoded = g_base64_encode(digest, sizeof digest);
    return g_strcmp0(encoded, header(request, "Content-MD5")) == 0;
}

static void act(MockS3 *mock, const Request *request, Answer *answer) {
    Object *object = g_tree_lookup(mock->objects, request->key);
    int refused = refusal(&mock->faults, request, object);
    if (refused) {
        set_error(answer, refused, refused == 404 ? "NoSuchKey" : "PreconditionFailed");
    } else if (!*request->key) {
        list_objects(mock, request, answer->body);
    } else if (g_str_equal(request->method, "PUT") && !has_right_checksum(request)) {
        set_error(answer, 400, "BadDigest");
    } else if (g_str_equal(request->method, "PUT")) {
        answer->object = object =
            put_object(mock, request->key, request->body->str, request->body->len);
        object->mark = g_strdup(header(request, "x-amz-meta-mark"));
    } else if (g_str_equal(request->method, "DELETE")) {
        g_tree_remove(mock->objects, request->key);
        answer->status = 204;
    } else if (object) {
        answer->object = object;
        g_string_append_len(answer->body, g_bytes_get_data(object->content, NULL),
                            g_bytes_get_size(object->content));
    } else {
        set_error(answer, 404, "NoSuchKey");
    }
}

static void act_with_faults(MockS3 *mock, const Request *request, Answer *answer) {
    S3Faults *faults = &mock->faults;
    g_autofree char *line = g_strconcat(request->method, " " BUCKET_PATH, request->key, NULL);
    bool faulty = faults->count > 0 && g_str_has_prefix(line, faults->requests);
    if (!faulty || faults->act_first)
        act(mock, request, answer);
    if (!faulty)
        return;
    faults->count--;
    if (faults->overwrite)
        put_object(mock, request->key, faults->overwrite, strlen(faults->overwrite));
    set_error(answer, faults->status, faults->code);
    while (faults->stall)
        pthread_cond_wait(&mock->faults_changed, &mock->lock);
}

static enum MHD_Result answer_request(MockS3 *mock, const Request *request) {
    g_free(mock->credentials);
    mock->credentials = g_strjoin(" ", header(request, "Authorization"),
                                  header(request, "x-amz-security-token"), NULL);
    g_autoptr(GString) body = g_string_new("");
    Answer answer = {200, body, NULL};
    act_with_faults(mock, request, &answer);
    if (answer.status == 0)
        return MHD_NO;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body->len, body->str, MHD_RESPMEM_MUST_COPY);
    if (answer.object)
        MHD_add_response_header(response, "ETag", answer.object->tag);
    if (answer.object && answer.object->mark)
        MHD_add_response_header(response, "x-amz-meta-mark", answer.object->mark);
    enum MHD_Result result = MHD_queue_response(request->connection, answer.status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method,
                                  G_GNUC_UNUSED const char *version, const char *upload,
                                  size_t *size, void **body) {
    MockS3 *mock = context;
    if (!*body || *size > 0) {
        *body = g_string_append_len(*body ? *body : g_string_new(""), upload, *size);
        *size = 0;
        return MHD_YES;
    }
    if (!g_str_has_prefix(path, BUCKET_PATH))
        return MHD_NO;
    mock->requests++;
    pthread_mutex_lock(&mock->lock);
    enum MHD_Result result =
        answer_request(mock, &(Request){connection, method, path + strlen(BUCKET_PATH), *body});
    pthread_mutex_unlock(&mock->lock);
    return result;
}

static void on_completed(G_GNUC_UNUSED void *context,
                         G_GNUC_UNUSED struct MHD_Connection *connection, void **body,
                         G_GNUC_UNUSED enum MHD_RequestTerminationCode reason) {
    if (*body)
        g_string_free(*body, true);
}

static enum MHD_Result on_connection(void *mock, G_GNUC_UNUSED const struct sockaddr *address,
                                     G_GNUC_UNUSED socklen_t size) {
    ((MockS3 *)mock)->connections++;
    return MHD_YES;
}

void mock_s3_listen(MockS3 *mock) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(mock->port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    mock->server = MHD_start_daemon(
        MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0,
        on_connection, mock, on_request, mock, MHD_OPTION_SOCK_ADDR, &address,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_END);
    check(mock->server, "the S3 mock cannot listen");
    mock->port = MHD_get_daemon_info(mock->server, MHD_DAEMON_INFO_BIND_PORT)->port;
}

void mock_s3_stop(MockS3 *mock) {
    mock_s3_set_faults(mock, (S3Faults){0});
    g_clear_pointer(&mock->server, MHD_stop_daemon);
}

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED void *context) {
    return strcmp(a, b);
}

MockS3 *mock_s3_start(void) {
    MockS3 *mock = g_new(MockS3, 1);
    *mock = (MockS3){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .faults_changed = PTHREAD_COND_INITIALIZER,
        .objects = g_tree_new_full(compare_keys, NULL, g_free, free_object),
    };
    mock_s3_listen(mock);
    g_autofree char *endpoint = g_strdup_printf("AWS_ENDPOINT_URL=http://127.0.0.1:%d", mock->port);
    set_aws_variables(endpoint, "AWS_ACCESS_KEY_ID=KEYID", "AWS_SECRET_ACCESS_KEY=" MOCK_S3_SECRET,
                      "no_proxy=127.0.0.1", NULL);
    return mock;
}

void mock_s3_free(MockS3 *mock) {
    mock_s3_stop(mock);
    g_tree_unref(mock->objects);
    g_free(mock->credentials);
    g_free(mock);
}

void mock_s3_set_faults(MockS3 *mock, S3Faults faults) {
    pthread_mutex_lock(&mock->lock);
    mock->faults = faults;
    pthread_cond_broadcast(&mock->faults_changed);
    pthread_mutex_unlock(&mock->lock);
}

void mock_s3_put(MockS3 *mock, const char *key, const char *text, int age) {
    pthread_mutex_lock(&mock->lock);
    put_object(mock, key, text, strlen(text))->modified -= age;
    pthread_mutex_unlock(&mock->lock);
}

void mock_s3_check_keys(MockS3 *mock, const char *expected) {
    g_autoptr(GString) keys = g_string_new("");
    pthread_mutex_lock(&mock->lock);
    for (GTreeNode *node = g_tree_node_first(mock->objects); node; node = g_tree_node_next(node))
        g_string_append_printf(keys, "%s%s", keys->len ? " " : "", (char *)g_tree_node_key(node));
    pthread_mutex_unlock(&mock->lock);
    assert_string_equal(keys->str, expected);
}

void set_aws_variables(const char *assignment, ...) {
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "AWS_"))
            g_unsetenv(*name);
    va_list more;
    va_start(more, assignment);
    for (; assignment; assignment = va_arg(more, const char *)) {
        g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
        g_setenv(parts[0], parts[1], true);
    }
    va_end(more);
}
