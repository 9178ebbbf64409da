// The web page's files, which the build embeds from web/.
#include "api/call.h"

#include <string.h>

#include "api/picture.h"
#include "base/assets.h"

#define HTML "text/html; charset=utf-8"

// Nothing is loaded from elsewhere, and no text can become script or style.
#define CONTENT_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "              \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"

static const struct {
    const char *extension, *media_type;
} kinds[] = {
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static void add_policies(Reply *reply, const char *content_policy) {
    reply_header(reply, "Content-Security-Policy", "%s", content_policy);
    reply_header(reply, "Referrer-Policy", "no-referrer");
}

static bool serve(Call *call, const char *text, const char *media_type, const char *policy,
                  Error *error) {
    add_policies(&call->reply, policy);
    Digest etag = digest_shorten(digest_sha256(bytes_of_text(text)), 32);
    if (reply_if_unchanged(call, etag.hex, "no-cache"))
        return true;
    call->reply.status = 200;
    reply_header(&call->reply, "Content-Type", "%s", media_type);
    return buffer_append(&call->reply.body, text, strlen(text), error);
}

bool handle_page(Call *call, Error *error) {
    return serve(call, asset_find("web/index.html")->text, HTML,
                 CONTENT_POLICY "; frame-ancestors 'none'", error);
}

// A query with nothing in it that could end an HTML attribute.
static void append_parameter(GString *text, const char *name, const char *value) {
    g_string_append_uri_escaped(text, name, NULL, false);
    g_string_append_c(text, '=');
    g_string_append_uri_escaped(text, value, NULL, false);
    g_string_append(text, "&amp;");
}

static bool append_best_view(const Call *call, Order *order, GString *text, Error *error) {
    const char *id = query_get(call->query, "id");
    Record record;
    if (!library_find(call->api->library, id ? id : "default", false, &record, error) ||
        !order_fit(call, &record, order, error))
        return false;
    g_string_append_printf(text, "yaw=%.2f&amp;pitch=%.2f", order->shot.view.yaw,
                           order->shot.view.pitch);
    return true;
}

// The query with `preset` and `look` spelt out, so that the viewer knows where a drag starts from.
// It is empty if the query is wrong: the viewer then sends that as it is, and shows the refusal.
static char *starting_view(const Call *call) {
    Error error;
    Order order = {0};
    const char *id = query_find(call->query, "id");
    g_autoptr(Query) query = presets_expand(call->api->presets, call->query, &error);
    if (!query || (id && !id_check(id, "id", &error)) || !shot_read(query, &order.shot, &error))
        return g_strdup("");
    GString *text = g_string_new(NULL);
    FOR_EACH_PARAMETER (parameter, query) {
        if (strcmp(parameter->name, "preset") != 0 && strcmp(parameter->name, "look") != 0)
            append_parameter(text, parameter->name, parameter->value);
    }
    if (order.shot.look == LOOK_BEST && !append_best_view(call, &order, text, &error))
        g_string_truncate(text, 0);
    return g_string_free(text, false);
}

bool handle_viewer(Call *call, Error *error) {
    g_autofree char *start = starting_view(call);
    g_autoptr(GString) html = g_string_new(asset_find("web/view.html")->text);
    g_string_replace(html, "{start}", start, 1);
    return serve(call, html->str, HTML, CONTENT_POLICY, error);
}

bool page_show_problem(Call *call, const cJSON *problem) {
    const char *accepted = call_header(call, "Accept");
    if (!call->route || g_strcmp0(call->route->returns, "text/html") != 0 || !accepted ||
        !strstr(accepted, "text/html"))
        return false;
    g_autofree char *detail = g_markup_escape_text(json_get_text(problem, "detail"), -1);
    GString *html = g_string_new(asset_find("web/refusal.html")->text);
    g_string_replace(html, "{detail}", detail, 1);
    reply_text(&call->reply, error_status(call->error.code), HTML, g_string_free(html, false));
    add_policies(&call->reply, CONTENT_POLICY);
    return true;
}

bool handle_page_file(Call *call, Error *error) {
    g_autofree char *path = g_strconcat("web/", call->name, NULL);
    const Asset *asset = asset_find(path);
    for (size_t i = 0; asset && i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_suffix(path, kinds[i].extension))
            return serve(call, asset->text, kinds[i].media_type, CONTENT_POLICY, error);
    return fail(error, ERROR_NOT_FOUND, "name", "the page has no file %.200s", call->name);
}
