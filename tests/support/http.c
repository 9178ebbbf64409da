// Calls to the daemon.
#include <curl/curl.h>

#include "tests/support/check.h"
#include "tests/support/daemon.h"

static size_t collect(char *data, size_t size, size_t count, void *text) {
    g_string_append_len(text, data, (gssize)(size * count));
    return size * count;
}

static struct curl_slist *header_list(const Daemon *daemon, const char *const *headers) {
    struct curl_slist *list = NULL;
    for (; headers && *headers; headers++)
        list = curl_slist_append(list, *headers);
    if (daemon->token) {
        g_autofree char *line = g_strconcat("Authorization: Bearer ", daemon->token, NULL);
        list = curl_slist_append(list, line);
    }
    return list;
}

static Response perform(const Daemon *daemon, CURL *curl, const char *target,
                        const char *const *headers) {
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d/", daemon->port);
    struct curl_slist *list = header_list(daemon, headers);
    GString *head = g_string_new(NULL), *body = g_string_new(NULL);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_REQUEST_TARGET, target);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 300L);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, head);
    Response response = {0};
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(list);
    response.headers = g_string_free(head, false);
    response.json = strstr(response.headers, "json\r\n") ? cJSON_Parse(body->str) : NULL;
    response.body.size = response.body.capacity = body->len;
    response.body.data = (uint8_t *)g_string_free(body, false);
    return response;
}

Response http_request(const Daemon *daemon, const char *method, const char *target,
                      const char *const *headers, Bytes body) {
    CURL *curl = curl_easy_init();
    if (body.data) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data);
    }
    if (strcmp(method, "HEAD") == 0)
        curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    return perform(daemon, curl, target, headers);
}

Response http_get(const Daemon *daemon, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *target = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return http_request(daemon, "GET", target, NULL, (Bytes){0});
}

Response http_post_parts(const Daemon *daemon, const char *target, const Part *parts, int count) {
    CURL *curl = curl_easy_init();
    curl_mime *form = curl_mime_init(curl);
    for (int i = 0; i < count; i++) {
        curl_mimepart *part = curl_mime_addpart(form);
        curl_mime_name(part, parts[i].field);
        curl_mime_filename(part, parts[i].filename);
        curl_mime_data(part, (const char *)parts[i].bytes.data, parts[i].bytes.size);
    }
    curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    Response response = perform(daemon, curl, target, NULL);
    curl_mime_free(form);
    return response;
}

char *response_header(const Response *response, const char *name) {
    g_autofree char *start = g_strdup_printf("\n%s: ", name);
    const char *line = strcasestr(response->headers, start);
    if (!line)
        return NULL;
    line += strlen(start);
    return g_strndup(line, strcspn(line, "\r"));
}

void response_free(Response *response) {
    g_free(response->headers);
    buffer_free(&response->body);
    cJSON_Delete(response->json);
    *response = (Response){0};
}

static void expect_status(const Response *response, int status) {
    check(response->status == status, "%ld in place of %d: %.600s", response->status, status,
          response->json ? (const char *)response->body.data : "");
}

void check_status(Response response, int status) {
    expect_status(&response, status);
    response_free(&response);
}

void check_problem(Response response, int status, const char *code, const char *field,
                   const char *words) {
    expect_status(&response, status);
    const char *text = (const char *)response.body.data;
    check_contains(response.headers, "Content-Type: application/problem+json");
    check_contains(response.headers, "Cache-Control: no-store");
    check(cJSON_GetNumberValue(json_get(response.json, "status")) == status, "%s", text);
    check(!g_strcmp0(json_get_text(response.json, "code"), code), "not %s: %s", code, text);
    check(!field || !g_strcmp0(json_get_text(response.json, "field"), field), "not %s: %s", field,
          text);
    check_contains(json_get_text(response.json, "detail"), words);
    response_free(&response);
}

void check_header(const Response *response, const char *name, const char *value) {
    g_autofree char *found = response_header(response, name);
    check(g_strcmp0(found, value) == 0, "%s is not %s in\n%s", name, value ? value : "absent",
          response->headers);
}

void check_member(const Response *response, const char *key, const char *json) {
    const cJSON *member = json_get(response->json, key);
    check(member, "there is no %s in %.600s", key, (const char *)response->body.data);
    g_autofree char *printed = json_print(member);
    assert_string_equal(printed, json);
}

void check_same_picture(Response first, Response second) {
    expect_status(&first, 200);
    expect_status(&second, 200);
    check(first.body.size == second.body.size &&
              memcmp(first.body.data, second.body.data, first.body.size) == 0,
          "the pictures differ");
    response_free(&first);
    response_free(&second);
}

SkyForm sky_form(SkyFunction *sky, int size) {
    static const char *const names[6] = {"right.png", "left.png",  "up.png",
                                         "down.png",  "front.png", "back.png"};
    SkyForm form = {0};
    for (int face = 0; face < 6; face++) {
        g_auto(Picture) picture = picture_of_face(sky, face, size);
        form.files[face] = picture_to_png(&picture);
        form.parts[face] = (Part){face_fields[face], names[face], buffer_bytes(&form.files[face])};
    }
    return form;
}

void sky_form_free(SkyForm *form) {
    for (int face = 0; face < 6; face++)
        buffer_free(&form->files[face]);
}

Response post_sky(const Daemon *daemon, const char *target, SkyFunction *sky, int size,
                  const char *material) {
    g_auto(SkyForm) form = sky_form(sky, size);
    if (material)
        form.parts[6] = (Part){"material", NULL, bytes_of_text(material)};
    return http_post_parts(daemon, target, form.parts, material ? 7 : 6);
}

void upload_sky(const Daemon *daemon, const char *id, SkyFunction *sky, int size,
                const char *material) {
    g_autofree char *target = g_strconcat("/skyboxes/", id, NULL);
    Response response = post_sky(daemon, target, sky, size, material);
    check_status(response, response.status == 200 ? 200 : 201);
}

Picture render(const Daemon *daemon, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *query = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(Response) response = http_get(daemon, "/render?%s", query);
    expect_status(&response, 200);
    return picture_decode(buffer_bytes(&response.body));
}
