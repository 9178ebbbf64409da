// What the server says of itself: its health, and what is installed.
#include "api/call.h"

bool handle_health(Call *call, Error *error) {
    if (!renderer_is_healthy(library_renderer(call->api->library)))
        return fail(error, ERROR_BUSY, NULL, "the renderer can no longer draw");
    reply_text(&call->reply, 200, "text/plain; charset=utf-8", g_strdup("ok\n"));
    return true;
}

static bool reply_with_member(Call *call, const char *key, cJSON *value) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, key, value);
    reply_json(&call->reply, 200, json);
    return true;
}

bool handle_presets(Call *call, Error *error) {
    (void)error;
    return reply_with_member(call, "presets", presets_describe(call->api->presets));
}

bool handle_effects(Call *call, Error *error) {
    (void)error;
    return reply_with_member(call, "effects",
                             renderer_describe_effects(library_renderer(call->api->library)));
}
