// The web page's files, which the build embeds from web/.
#include "api/call.h"

#include "base/assets.h"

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

static bool serve(Call *call, const char *name, const char *media_type, const char *policy,
                  Error *error) {
    g_autofree char *path = g_strconcat("web/", name, NULL);
    const Asset *asset = media_type ? asset_find(path) : NULL;
    if (!asset)
        return fail(error, ERROR_NOT_FOUND, "name", "the page has no file %.200s", name);
    reply_header(&call->reply, "Content-Security-Policy", "%s", policy);
    reply_header(&call->reply, "Referrer-Policy", "no-referrer");
    Digest etag = digest_shorten(digest_sha256(bytes_of_text(asset->text)), 32);
    if (reply_if_unchanged(call, etag.hex, "no-cache"))
        return true;
    call->reply.status = 200;
    reply_header(&call->reply, "Content-Type", "%s", media_type);
    return buffer_append(&call->reply.body, asset->text, asset->size, error);
}

bool handle_page(Call *call, Error *error) {
    return serve(call, "index.html", "text/html; charset=utf-8",
                 CONTENT_POLICY "; frame-ancestors 'none'", error);
}

bool handle_viewer(Call *call, Error *error) {
    return serve(call, "view.html", "text/html; charset=utf-8", CONTENT_POLICY, error);
}

bool handle_page_file(Call *call, Error *error) {
    const char *media_type = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_suffix(call->name, kinds[i].extension))
            media_type = kinds[i].media_type;
    return serve(call, call->name, media_type, CONTENT_POLICY, error);
}
