#include "api/exchange.h"

#include <string.h>

Reply reply_new(void) {
    return (Reply){.headers = g_ptr_array_new_with_free_func(g_free), .file.fd = -1};
}

void reply_free(Reply *reply) {
    g_clear_pointer(&reply->headers, g_ptr_array_unref);
    buffer_free(&reply->body);
    file_close(&reply->file.fd);
    reservation_release(&reply->memory);
}

void reply_header(Reply *reply, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(reply->headers, g_strdup(name));
    g_ptr_array_add(reply->headers, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

char *header_text(const char *text) {
    return g_uri_escape_string(text, " !#$&'()*+,/:=?@[]", false);
}

void reply_text(Reply *reply, int status, const char *media_type, char *text) {
    reply->status = status;
    reply->body = (Buffer){(uint8_t *)text, strlen(text), strlen(text)};
    reply_header(reply, "Content-Type", "%s", media_type);
    reply_header(reply, "Cache-Control", "no-store");
}

void reply_json(Reply *reply, int status, cJSON *json) {
    g_autofree char *text = json_print(json);
    cJSON_Delete(json);
    reply_text(reply, status, status < 400 ? "application/json" : "application/problem+json",
               g_strconcat(text, "\n", NULL));
}

static const char *public_detail(const Error *error) {
    switch (error->code) {
    case ERROR_INTERNAL:
        return "the server failed; its log has the cause";
    case ERROR_BUSY:
        return "the server is busy; try again shortly";
    case ERROR_STORAGE_UNAVAILABLE:
        return "the server cannot reach its store; try again shortly";
    case ERROR_STORAGE_FULL:
        return "the server's storage is full, and nothing was changed; delete a sky or add space";
    default:
        return error->detail;
    }
}

cJSON *problem_to_json(const Error *error) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "status", error_status(error->code));
    json_add_text(json, "code", error_name(error->code));
    if (*error->field)
        json_add_text(json, "field", error->field);
    json_add_text(json, "detail", public_detail(error));
    return json;
}
