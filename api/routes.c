#include "api/call.h"

#include <string.h>

#include "api/shot.h"
#include "api/upload.h"
#include "sky/material_fields.h"

#define PICTURES "image/png image/jpeg image/webp image/vnd.radiance"

const Route routes[] = {
    {"GET", "/render", handle_render_stored, "render", "Draw a stored sky", 200, PICTURES,
     ACCESS_KEY, .parameters = {stored_sky_fields, shot_fields, material_fields}},
    {"POST", "/render", handle_render_upload, "renderUpload", "Draw an upload, keeping nothing",
     200, PICTURES, .body = BODY_UPLOAD,
     .parameters = {assemble_fields, select_fields, shot_fields, material_fields}},
    {"GET", "/skyboxes", handle_list_skies, "listSkies", "List the stored skies, by id", 200,
     "List", .parameters = {list_fields}},
    {"POST", "/skyboxes", handle_store_sky, "createSky", "Store a sky under a new random id", 201,
     "Record", .body = BODY_UPLOAD, .parameters = {assemble_fields, select_fields}},
    {"GET", "/skyboxes/{id}", handle_get_sky, "getSky", "Read a sky's record", 200,
     .returns = "Record"},
    {"PUT", "/skyboxes/{id}", handle_store_sky, "putSky", "Store or replace a sky", 201, "Record",
     .body = BODY_UPLOAD, .parameters = {assemble_fields, select_fields}},
    {"POST", "/skyboxes/{id}", handle_store_sky, "postSky", "The same as PUT", 201, "Record",
     .body = BODY_UPLOAD, .parameters = {assemble_fields, select_fields}},
    {"DELETE", "/skyboxes/{id}", handle_delete_sky, "deleteSky", "Delete a sky", .status = 204},
    {"PUT", "/skyboxes/{id}/material", handle_put_material, "putMaterial",
     "Replace a sky's material", 200, "Record", .body = BODY_MATERIAL},
    {"GET", "/skyboxes/{id}/files/{name}", handle_get_file, "getFile",
     "Download an uploaded file, byte for byte", 200, .returns = "application/octet-stream"},
    {"POST", "/skyboxes/{id}/links", handle_make_link, "createLink", "Make a preview link", 201,
     "Link", .body = BODY_LINK_TERMS},
    {"POST", "/packs", handle_store_pack, "createPack", "Store every sky of a zip", 201, "Pack",
     .body = BODY_UPLOAD, .parameters = {pack_fields, assemble_fields}},
    {"GET", "/presets", handle_presets, "listPresets", "List the presets", 200,
     .returns = "Presets"},
    {"GET", "/effects", handle_effects, "listEffects", "List the effects", 200,
     .returns = "Effects"},
    {"GET", "/healthz", handle_health, "health", "Succeed while it can render", 200, "text/plain",
     .access = ACCESS_PUBLIC},
    {"GET", "/metrics", handle_metrics, "metrics", "Prometheus metrics", 200,
     .returns = "text/plain"},
    {"GET", "/openapi.json", handle_openapi, "openapi", "This document", 200, "application/json",
     .access = ACCESS_PUBLIC},
    {"GET", "/", handle_page, "page", "The web page", 200, "text/html", .access = ACCESS_PUBLIC},
    {"GET", "/view", handle_viewer, "viewer", "The viewer alone, for an iframe", 200, "text/html",
     ACCESS_KEY, .parameters = {stored_sky_fields, shot_fields, material_fields}},
    {"GET", "/web/{name}", handle_page_file, "pageFile", "A static file of the web page", 200,
     "text/javascript text/css image/svg+xml", .access = ACCESS_PUBLIC},
    {0},
};

// Compares before decoding, so that an escaped slash stays inside its segment.
static bool path_matches(const char *pattern, const char *path) {
    while (*pattern) {
        if (*pattern == '{' && *path && *path != '/') {
            pattern = strchrnul(pattern, '/');
            path = strchrnul(path, '/');
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return !*path;
}

static bool read_segments(Call *call, Error *error) {
    g_auto(GStrv) wanted = g_strsplit(call->route->path, "/", -1);
    g_auto(GStrv) sent = g_strsplit(call->path, "/", -1);
    for (int i = 0; wanted[i]; i++) {
        if (*wanted[i] != '{')
            continue;
        bool is_id = strcmp(wanted[i], "{id}") == 0;
        if (!(*(is_id ? &call->id : &call->name) = g_uri_unescape_string(sent[i], NULL)))
            return fail(error, ERROR_BAD_PARAMETER, is_id ? "id" : "name",
                        "the path has a broken %% escape or a NUL");
    }
    return true;
}

char *route_methods(const char *path) {
    GString *methods = g_string_new(NULL);
    for (const Route *route = routes; route->method; route++)
        if (path_matches(route->path, path))
            g_string_append_printf(methods, "%s%s", methods->len ? ", " : "",
                                   strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method);
    return g_string_free(methods, false);
}

bool route_find(Call *call, Error *error) {
    const Request *request = call->request;
    if (request->metrics_port && strcmp(call->path, "/metrics") != 0)
        return fail(error, ERROR_NOT_FOUND, NULL, "this address serves only /metrics");
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    for (const Route *route = routes; route->method; route++) {
        if (strcmp(route->method, method) == 0 && path_matches(route->path, call->path)) {
            call->route = route;
            return read_segments(call, error);
        }
    }
    g_autofree char *methods = route_methods(call->path);
    if (*methods)
        return fail(error, ERROR_METHOD_NOT_ALLOWED, NULL, "%.200s takes %s, not %.20s", call->path,
                    methods, request->method);
    return fail(error, ERROR_NOT_FOUND, NULL, "there is no route %.200s; /openapi.json lists them",
                call->path);
}
