#include "client/remote.h"

#include <curl/curl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "client/interrupt.h"
#include "client/sources.h"
#include "client/terminal.h"

#define NO_SERVER "--server" // the field of such an error

enum { CONNECT_SECONDS = 10, SILENT_SECONDS = 3600, MAX_ATTEMPTS = 120, MAX_TIDYING_ATTEMPTS = 10 };
enum { LONGEST_WAIT_SECONDS = 60, UPLOAD_BUFFER_BYTES = 512 * 1024 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(curl_mime, curl_mime_free)
typedef struct curl_slist Headers;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Headers, curl_slist_free_all)

void reply_free(Reply *reply) {
    buffer_free(&reply->body);
    cJSON_Delete(reply->json);
    g_free(reply->media_type);
    g_free(reply->corrections);
    *reply = (Reply){0};
}

static CURL *thread_handle(void) {
    static GPrivate handle = G_PRIVATE_INIT(curl_easy_cleanup);
    if (!g_private_get(&handle))
        g_private_set(&handle, curl_easy_init());
    curl_easy_reset(g_private_get(&handle));
    return g_private_get(&handle);
}

static char *url_of(const Arguments *arguments, const Request *request) {
    GString *url = g_string_new(arguments->server);
    g_string_append(url, request->path + g_str_has_suffix(url->str, "/"));
    for (guint i = 0; request->parameters && i < request->parameters->len; i++) {
        g_string_append_c(url, i > 0 || strchr(request->path, '?') ? '&' : '?');
        g_string_append_uri_escaped(url, request->parameters->pdata[i], "=,", false);
    }
    return g_string_free(url, false);
}

static bool add_part(curl_mime *form, const char *field, const char *name, const char *path,
                     Error *error) {
    if (access(path, R_OK) != 0)
        return fail_errno(error, "%s", path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, ERROR_BAD_REQUEST, NULL, "%s is not a plain file", path);
    curl_mimepart *part = curl_mime_addpart(form);
    curl_mime_name(part, field);
    curl_mime_filedata(part, path);
    curl_mime_filename(part, name);
    return true;
}

static bool fill_form(curl_mime *form, const Request *request, Error *error) {
    for (guint i = 0; i < request->files->len; i++) {
        const SourceFile *file = request->files->pdata[i];
        if (!add_part(form, "file", file->name, file->path, error))
            return false;
    }
    return !request->material ||
           add_part(form, "material", "material.json", request->material, error);
}

static size_t on_data(char *data, size_t size, size_t count, void *body) {
    return buffer_append(body, data, size * count, &(Error){0}) ? size * count : 0;
}

static int on_progress(void *context, curl_off_t to_receive, curl_off_t received,
                       curl_off_t to_send, curl_off_t sent) {
    (void)to_receive, (void)received;
    const Request *request = context;
    // libcurl may be up to a buffer ahead of what it has reported.
    bool may_be_stored = request->files && !g_str_has_prefix(request->path, "/render") &&
                         to_send > 0 && to_send - sent <= UPLOAD_BUFFER_BYTES;
    static atomic_flag told = ATOMIC_FLAG_INIT;
    if (is_interrupted() && may_be_stored && !atomic_flag_test_and_set(&told))
        tell("skybox: stopping once the server has answered; Ctrl-C again stops now");
    return is_interrupted() && !request->tidying && !may_be_stored;
}

static void set_options(CURL *curl, const Arguments *arguments, Request *request, Reply *reply) {
    g_autofree char *url = url_of(arguments, request);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "skybox/" SKYBOXD_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, (long)UPLOAD_BUFFER_BYTES);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply->body);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, request);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    // A proxy's loopback is not ours.
    const char *direct = g_getenv("no_proxy") ? g_getenv("no_proxy") : g_getenv("NO_PROXY");
    g_autofree char *no_proxy = g_strconcat("localhost,127.0.0.0/8,::1,", direct, NULL);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, g_strcmp0(direct, "*") == 0 ? direct : no_proxy);
    if (request->json)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->json);
}

static Headers *headers_for(const Arguments *arguments) {
    if (!arguments->token)
        return NULL;
    g_autofree char *line = g_strconcat("Authorization: Bearer ", arguments->token, NULL);
    return curl_slist_append(NULL, g_strchomp(g_strdelimit(line, "\r\n", ' ')));
}

static char *header_of(CURL *curl, const char *name) {
    struct curl_header *header;
    bool found = curl_easy_header(curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK;
    return g_strdup(found ? header->value : "");
}

static bool fail_transfer(const Arguments *arguments, CURLcode code, Error *error) {
    const char *cause = curl_easy_strerror(code);
    if (code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST)
        return fail(error, ERROR_INTERNAL, NO_SERVER,
                    "no server answers at %s; start skyboxd, or name one with --server or "
                    "SKYBOXD_URL",
                    arguments->server);
    if (code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL)
        return fail_usage(error, "%s is not the URL of an HTTP server", arguments->server);
    return check_not_interrupted(error) &&
           fail(error, ERROR_INTERNAL, NULL, "talking to %s: %s", arguments->server, cause);
}

static bool exchange(CURL *curl, const Arguments *arguments, Request *request, Reply *reply,
                     Error *error) {
    set_options(curl, arguments, request, reply);
    g_autoptr(Headers) headers = headers_for(arguments);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    g_autoptr(curl_mime) form = request->files ? curl_mime_init(curl) : NULL;
    if (form && !fill_form(form, request, error))
        return false;
    if (form)
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    CURLcode code = curl_easy_perform(curl);
    if (code != CURLE_OK)
        return fail_transfer(arguments, code, error);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    reply->media_type = header_of(curl, "Content-Type");
    reply->corrections = header_of(curl, "Skybox-Corrections");
    if (strstr(reply->media_type, "json"))
        reply->json = json_parse(buffer_bytes(&reply->body), error);
    return true;
}

bool wait_to_retry(int attempt, double seconds, bool tidying) {
    if (attempt + 1 >= (tidying ? MAX_TIDYING_ATTEMPTS : MAX_ATTEMPTS))
        return false;
    if (attempt == 2)
        tell("skybox: the server is busy; waiting for it");
    // Jobs that were refused together should not come back together.
    double end = clock_now() + CLAMP(seconds, 1, LONGEST_WAIT_SECONDS) + g_random_double() / 4;
    while (tidying || !is_interrupted()) {
        if (clock_now() >= end)
            return true;
        g_usleep(G_USEC_PER_SEC / 50);
    }
    return false;
}

static bool fail_stranger(const Arguments *arguments, const Reply *reply, Error *error) {
    return fail(error, ERROR_INTERNAL, NULL, "%s answered %ld, and not as skyboxd does",
                arguments->server, reply->status);
}

bool remote_call(const Arguments *arguments, Request request, Reply *reply, Error *error) {
    for (int attempt = 0;; attempt++) {
        reply_free(reply);
        CURL *curl = thread_handle();
        if (!(request.tidying || check_not_interrupted(error)) ||
            !exchange(curl, arguments, &request, reply, error))
            return false;
        curl_off_t seconds = 0;
        curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
        if (reply->status != 503 || !wait_to_retry(attempt, (double)seconds, request.tidying))
            break;
    }
    if (reply->status / 100 == 2)
        return true;
    if (!json_get_text(reply->json, "detail"))
        return fail_stranger(arguments, reply, error);
    error_from_problem(reply->json, error);
    if (error->code == ERROR_UNAUTHORIZED)
        error_set(error, error->code, NULL, "%s (skybox sends SKYBOXD_TOKEN)", error->detail);
    return false;
}

cJSON *remote_json(const Arguments *arguments, Request request, Error *error) {
    g_auto(Reply) reply = {0};
    if (!remote_call(arguments, request, &reply, error) ||
        !(reply.json || fail_stranger(arguments, &reply, error)))
        return NULL;
    return g_steal_pointer(&reply.json);
}

bool remote_list(const Arguments *arguments, const char *prefix, cJSON *records, Error *error) {
    g_autofree char *after = g_strdup(prefix);
    for (;;) {
        g_autofree char *escaped = g_uri_escape_string(after, NULL, false);
        g_autofree char *path = g_strconcat("/skyboxes?after=", escaped, NULL);
        g_autoptr(cJSON) page =
            remote_json(arguments, (Request){.path = path, .tidying = *prefix}, error);
        if (!page)
            return false;
        const cJSON *record, *listed = json_get(page, "skyboxes");
        cJSON_ArrayForEach (record, listed) {
            if (g_str_has_prefix(member_text(record, "id"), prefix))
                cJSON_AddItemToArray(records, cJSON_Duplicate(record, true));
        }
        const char *next = member_text(page, "next");
        if (strcmp(next, after) <= 0 || !g_str_has_prefix(next, prefix))
            return true;
        g_free(after);
        after = g_strdup(next);
    }
}

char *remote_public_url(const Arguments *arguments, const char *path) {
    CURLU *parts = curl_url();
    curl_url_set(parts, CURLUPART_URL, arguments->server, CURLU_GUESS_SCHEME);
    curl_url_set(parts, CURLUPART_USER, NULL, 0);
    curl_url_set(parts, CURLUPART_PASSWORD, NULL, 0);
    char *server = NULL;
    curl_url_get(parts, CURLUPART_URL, &server, 0);
    char *url = g_build_path("/", server ? server : "", path, NULL);
    curl_free(server);
    curl_url_cleanup(parts);
    return url;
}

char *sky_path(const char *id, const char *rest) {
    g_autofree char *escaped = g_uri_escape_string(id, NULL, false);
    return g_strconcat("/skyboxes/", escaped, rest, NULL);
}

bool error_is_no_server(const Error *error) {
    return error->code == ERROR_INTERNAL && strcmp(error->field, NO_SERVER) == 0;
}
