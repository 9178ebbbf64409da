// Who may call what.
#include "api/call.h"

#include <string.h>

// The loopback addresses, and the names that can stand for nothing else.
static bool is_local_host(const char *header) {
    g_autofree char *host = g_ascii_strdown(header, -1);
    char *colon = strrchr(host, ':');
    if (colon && !strchr(colon, ']'))
        *colon = '\0';
    return strcmp(host, "localhost") == 0 || g_str_has_suffix(host, ".localhost") ||
           strcmp(host, "[::1]") == 0 ||
           (g_str_has_prefix(host, "127.") && g_hostname_is_ip_address(host));
}

// Any web page can make its visitor's browser call a loopback port, under a name of its own that
// it points there, or from its own origin. Neither may get in where there is no token.
static bool check_local_program(const Call *call, Error *error) {
    const char *host = call_header(call, "Host"), *origin = call_header(call, "Origin");
    if (host && !is_local_host(host))
        return fail(
            error, ERROR_FORBIDDEN, "Host",
            "with no token, only localhost is served; start with --token to use other names");
    g_autofree char *own = g_strconcat("http://", host, NULL);
    // An <img> sends no Origin, but the browser still says that it is another site's.
    bool foreign = origin ? g_ascii_strcasecmp(origin, own) != 0 && !cors_allows(call->api, origin)
                          : g_strcmp0(call_header(call, "Sec-Fetch-Site"), "cross-site") == 0 &&
                                g_strcmp0(call_header(call, "Sec-Fetch-Mode"), "navigate") != 0;
    return !foreign || fail(error, ERROR_FORBIDDEN, "Origin",
                            "other sites' pages may not call this server; see --cors-origin");
}

static bool check_token(const Call *call, Error *error) {
    static const char scheme[] = "Bearer ";
    const char *header = call_header(call, "Authorization");
    if (!header || g_ascii_strncasecmp(header, scheme, strlen(scheme)) != 0)
        return fail(error, ERROR_UNAUTHORIZED, NULL,
                    "this needs the server's token, in the header Authorization: Bearer TOKEN");
    g_autofree char *token = g_strstrip(g_strdup(header + strlen(scheme)));
    return digest_secrets_equal(token, call->api->options.token) ||
           fail(error, ERROR_UNAUTHORIZED, NULL, "that is not the server's token");
}

bool access_check(Call *call, Error *error) {
    const ApiOptions *options = &call->api->options;
    Access access = call->route ? call->route->access : ACCESS_TOKEN;
    const char *key = query_get(call->query, "key"), *id = query_get(call->query, "id");
    if (access == ACCESS_KEY && key) {
        call->has_key = true;
        return key_verify(options->link_secret, id ? id : "default", key, &call->grant, error);
    }
    if (call->request->metrics_port)
        return true;
    if (!options->token)
        return check_local_program(call, error);
    return access == ACCESS_PUBLIC || check_token(call, error);
}
