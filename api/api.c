// The course of a call: route, check, handle, report.
#include "api/call.h"

#include <string.h>

#include "base/clock.h"
#include "base/log.h"

// nginx's name for a request whose client left before the reply.
enum { STATUS_CLIENT_GONE = 499 };

Api *api_open(const ApiOptions *options, Library *library, Error *error) {
    Api *api = g_new(Api, 1);
    *api = (Api){.options = *options,
                 .library = library,
                 .cors_origins = g_strsplit_set(options->cors_origin, ", ", -1),
                 .metrics = metrics_new()};
    if (!(api->presets = presets_load(options->presets, error)) ||
        (*options->watermark && !(api->watermark = watermark_load(options->watermark, error))))
        g_clear_pointer(&api, api_close);
    return api;
}

void api_close(Api *api) {
    if (!api)
        return;
    presets_free(api->presets);
    watermark_free(api->watermark);
    g_strfreev(api->cors_origins);
    g_free(api->metrics);
    g_free(api);
}

static bool admit(Call *call, const char *query_text, Error *error) {
    if (cors_is_preflight(call))
        return true;
    // Whoever may not call learns nothing else, not even that a route is missing.
    bool understood = route_find(call, error) && query_parse(call->query, query_text, error);
    if (!access_check(call, error) || !understood)
        return false;
    // Browsers and health checks add parameters of their own to the public routes.
    return (!call->id || id_check(call->id, "id", error)) &&
           (call->route->access == ACCESS_PUBLIC ||
            query_check_names(call->query, call->route->parameters, error));
}

Call *api_begin(Api *api, const Request *request) {
    const char *mark = strchrnul(request->target, '?');
    Call *call = g_new(Call, 1);
    *call = (Call){.api = api,
                   .request = request,
                   .start = clock_now(),
                   .path = g_strndup(request->target, mark - request->target),
                   .query = query_new(),
                   .reply = reply_new(),
                   .problem_extras = cJSON_CreateObject()};
    call->refused = !admit(call, *mark ? mark + 1 : "", &call->error);
    return call;
}

bool call_is_refused(const Call *call) {
    return call->refused;
}

void call_refuse(Call *call, const Error *error) {
    if (!call->refused)
        call->error = *error;
    call->refused = true;
}

void call_check_body_size(Call *call, uint64_t size) {
    const ApiOptions *options = &call->api->options;
    bool upload = call->route && call->route->body == BODY_UPLOAD;
    if (call->refused || size <= (upload ? options->max_upload : options->max_material))
        return;
    call->refused = true;
    error_set(&call->error, ERROR_TOO_LARGE, NULL, "the body is larger than the limit of %zu %s",
              upload ? options->max_upload / MIB : options->max_material / 1024,
              upload ? "MiB" : "KiB");
}

static void reply_with_problem(Call *call) {
    Reply *reply = &call->reply;
    reply_free(reply);
    *reply = reply_new();
    g_autoptr(cJSON) problem = problem_to_json(&call->error);
    for (const cJSON *extra = call->problem_extras->child; extra; extra = extra->next)
        cJSON_AddItemToObject(problem, extra->string, cJSON_Duplicate(extra, true));
    if (!page_show_problem(call, problem))
        reply_json(reply, error_status(call->error.code), g_steal_pointer(&problem));
    if (reply->status == 401)
        reply_header(reply, "WWW-Authenticate", "Bearer");
    if (reply->status == 503)
        reply_header(reply, "Retry-After", "1");
    if (reply->status == 405) {
        g_autofree char *methods = route_methods(call->path);
        reply_header(reply, "Allow", "%s", methods);
    }
}

Reply *call_answer(Call *call, Span body) {
    call->body = body;
    if (cors_is_preflight(call))
        call->reply.status = 204;
    else if (!call->refused)
        call->refused = !call->route->handler(call, &call->error);
    if (call->refused)
        reply_with_problem(call);
    if (call->refused && call->error.code == ERROR_BUSY &&
        call->request->abandoned(call->request->connection))
        call->reply.status = STATUS_CLIENT_GONE;
    reply_header(&call->reply, "X-Content-Type-Options", "nosniff");
    cors_add_headers(call);
    return &call->reply;
}

bool reply_if_unchanged(Call *call, const char *etag, const char *cache_control) {
    reply_header(&call->reply, "ETag", "W/\"%s\"", etag);
    reply_header(&call->reply, "Cache-Control", "%s", cache_control);
    const char *held = call_header(call, "If-None-Match");
    g_autofree char *quoted = g_strdup_printf("\"%s\"", etag);
    bool unchanged = held && (strstr(held, quoted) || strcmp(held, "*") == 0);
    if (unchanged)
        call->reply.status = 304;
    return unchanged;
}

// Only a query that was understood is logged, since any other may hold a secret.
static void log_call(const Call *call, int status, double seconds) {
    g_autoptr(GString) target = g_string_new(call->path);
    if (!call->refused && call->route && call->route->parameters[0]) {
        FOR_EACH_PARAMETER (parameter, call->query) {
            g_string_append_printf(target, "%c%s=%s", target->len == strlen(call->path) ? '?' : '&',
                                   parameter->name, parameter->value);
        }
    }
    key_hide(target->str);
    g_autofree char *detail = g_strdup(call->refused ? call->error.detail : "");
    key_hide(detail);
    log_write(status < 500    ? LOG_INFO
              : status == 503 ? LOG_WARNING
                              : LOG_ERROR,
              "%.20s %.1000s %d %.1fms%s%s", call->request->method, target->str, status,
              seconds * 1000, *detail ? " " : "", detail);
}

void call_end(Call *call) {
    int status = call->reply.status ? call->reply.status : STATUS_CLIENT_GONE;
    double seconds = clock_now() - call->start;
    log_call(call, status, seconds);
    metrics_count(call->api->metrics, call->route, status, seconds, &call->times);
    reply_free(&call->reply);
    cJSON_Delete(call->problem_extras);
    g_array_unref(call->query);
    g_free(call->path);
    g_free(call->id);
    g_free(call->name);
    g_free(call);
}
