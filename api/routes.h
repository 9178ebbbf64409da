// The table of routes, which drives dispatch, access, the metrics and the OpenAPI document.
#pragma once

#include "base/fields.h"

typedef struct Call Call;

// Fills in call->reply, or fails.
typedef bool Handler(Call *call, Error *error);

typedef enum {
    ACCESS_TOKEN,
    ACCESS_KEY, // the token, or a preview link's key
    ACCESS_PUBLIC,
} Access;

typedef enum { BODY_NONE, BODY_UPLOAD, BODY_MATERIAL, BODY_LINK_TERMS } BodyKind;

typedef struct {
    const char *method, *path; // {id} and {name} each stand for one segment of a path
    Handler *handler;
    const char *operation, *summary;
    int status;          // of success
    const char *returns; // a schema of the OpenAPI document, media types, or NULL for no body
    Access access;
    BodyKind body;
    const Field *parameters[5]; // the tables of its query, which a public route ignores
} Route;

// Ended by a row with no method.
extern const Route routes[];

// Sets the call's route, id and name. HEAD is routed as GET.
bool route_find(Call *call, Error *error);

// The methods that a path takes, as an Allow header lists them, for g_free().
char *route_methods(const char *path);

Handler handle_store_sky, handle_store_pack, handle_get_sky, handle_delete_sky, handle_list_skies,
    handle_put_material, handle_get_file, handle_make_link, handle_render_stored,
    handle_render_upload, handle_presets, handle_effects, handle_health, handle_metrics,
    handle_page, handle_viewer, handle_page_file, handle_openapi;

extern const Field list_fields[], pack_fields[], stored_sky_fields[], link_fields[];
