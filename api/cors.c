// Lets the scripts of the operator's sites read replies.
#include "api/call.h"

#include <string.h>

bool cors_allows(const Api *api, const char *origin) {
    for (char **allowed = api->cors_origins; origin && *origin && *allowed; allowed++) {
        // People copy an origin from the address bar, with its slash.
        size_t length = strlen(*allowed) - g_str_has_suffix(*allowed, "/");
        if (strcmp(*allowed, "*") == 0 ||
            (strlen(origin) == length && g_ascii_strncasecmp(*allowed, origin, length) == 0))
            return true;
    }
    return false;
}

bool cors_is_preflight(const Call *call) {
    return strcmp(call->request->method, "OPTIONS") == 0 &&
           call_header(call, "Access-Control-Request-Method") &&
           cors_allows(call->api, call_header(call, "Origin"));
}

void cors_add_headers(Call *call) {
    Reply *reply = &call->reply;
    const char *origin = call_header(call, "Origin");
    if (call->api->cors_origins[0])
        reply_header(reply, "Vary", "Origin");
    if (!cors_allows(call->api, origin))
        return;
    g_autofree char *safe_origin = header_text(origin);
    reply_header(reply, "Access-Control-Allow-Origin", "%s", safe_origin);
    if (cors_is_preflight(call)) {
        reply_header(reply, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, DELETE");
        reply_header(reply, "Access-Control-Allow-Headers",
                     "Authorization, Content-Type, If-None-Match");
        reply_header(reply, "Access-Control-Max-Age", "7200");
    } else {
        reply_header(reply, "Access-Control-Expose-Headers",
                     "ETag, Location, Retry-After, Server-Timing, Skybox-Corrections");
    }
}
