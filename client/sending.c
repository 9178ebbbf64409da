#include "client/sending.h"

#include "client/sources.h"
#include "client/terminal.h"

bool send_sky(const Arguments *arguments, Request request, Reply *reply, Error *error) {
    g_autoptr(GPtrArray) files = sources_gather(arguments->operands, error);
    request.method = "POST";
    request.files = files;
    request.material = arguments->material;
    if (files && remote_call(arguments, request, reply, error))
        return true;
    const cJSON *name, *names = json_get(reply->json, "skies");
    if (!names)
        return false;
    tell("skies:");
    cJSON_ArrayForEach (name, names) {
        tell("  %s", cJSON_IsString(name) ? name->valuestring : "");
    }
    // The server's advice is for HTTP: the command line has no /packs.
    if (error->code == ERROR_SEVERAL_SKIES)
        error_set(error, error->code, "select",
                  "the files hold %d skies; choose one of those above with select=NAME",
                  cJSON_GetArraySize(names));
    return false;
}
