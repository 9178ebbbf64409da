#include "api/picture.h"

#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "sky/material_fields.h"

enum { WEBP_LARGEST_SIZE = 16383, ETAG_DIGITS = 32 };

// The weight that an Accept header gives the encoding by name, or 0.
static double accept_weight(const char *header, Encoding encoding) {
    g_autofree char *lower = g_ascii_strdown(header ? header : "", -1);
    char *entry = strstr(lower, encoding_media_type(encoding));
    if (!entry)
        return 0;
    *strchrnul(entry, ',') = '\0';
    const char *weight = strstr(entry, "q=");
    return weight ? g_ascii_strtod(weight + 2, NULL) : 1;
}

// The encoding that the client weighs highest. A tie goes to WebP, and then to `usual`.
static Encoding negotiate(const char *accept, Encoding usual, const View *view) {
    Encoding best = usual;
    if (!view_has_alpha(view) && accept_weight(accept, ENCODING_JPEG) > accept_weight(accept, best))
        best = ENCODING_JPEG;
    double webp = accept_weight(accept, ENCODING_WEBP);
    return webp > 0 && webp >= accept_weight(accept, best) ? ENCODING_WEBP : best;
}

static void settle_format(const Call *call, Order *order) {
    Shot *shot = &order->shot;
    Encoding usual = call->has_key ? ENCODING_JPEG : ENCODING_PNG;
    order->negotiated = shot->format == FORMAT_AUTO;
    if (order->negotiated)
        shot->format = negotiate(call_header(call, "Accept"), usual, &shot->view);
    else if (!shot->format_given)
        shot->format = usual;
}

static bool check_side(const View *view, int largest, ErrorCode code, const char *whose,
                       Error *error) {
    const char *side = view->width > largest ? "width" : "height";
    return MAX(view->width, view->height) <= largest ||
           fail(error, code, side, "%s must be at most %d%s; this picture is %dx%d", side, largest,
                whose, view->width, view->height);
}

static bool check_samples(const Shot *shot, double most, ErrorCode code, Error *error) {
    const View *view = &shot->view;
    double samples = (double)view->width * view->height * view->samples * shot->frames;
    return samples <= most ||
           fail(error, code,
                shot->frames > 1    ? "frames"
                : view->samples > 1 ? "samples"
                                    : "width",
                "width x height x samples x frames is %.0f, and the limit is %.0f", samples, most);
}

static bool check_grant(const Call *call, const Shot *shot, Error *error) {
    if (shot->format == ENCODING_PNG || shot->format == ENCODING_HDR)
        return fail(error, ERROR_FORBIDDEN, "format", "a preview link gives only jpeg or webp");
    if (shot->view.projection == PROJECTION_CROSS)
        return fail(error, ERROR_FORBIDDEN, "projection", "a preview link does not give the cross");
    return check_side(&shot->view, call->grant.max_size, ERROR_FORBIDDEN, " with this link",
                      error) &&
           check_samples(shot, call->api->options.max_link_samples, ERROR_FORBIDDEN, error);
}

bool order_read(const Call *call, Order *order, Error *error) {
    const ApiOptions *limits = &call->api->options;
    *order = (Order){0};
    Shot *shot = &order->shot;
    g_autoptr(Query) query = presets_expand(call->api->presets, call->query, error);
    if (!query || !shot_read(query, shot, error))
        return false;
    settle_format(call, order);
    int largest =
        MIN(limits->max_picture, shot->format == ENCODING_WEBP ? WEBP_LARGEST_SIZE : G_MAXINT);
    shot_settle_size(shot, call->has_key ? MIN(largest, call->grant.max_size) : largest);
    return (!call->has_key || check_grant(call, shot, error)) &&
           check_side(&shot->view, largest, ERROR_BAD_PARAMETER, "", error) &&
           check_samples(shot, limits->max_samples, ERROR_TOO_LARGE, error);
}

static void fall_back_to_default_effect(const Record *record, Order *order) {
    Material *material = &order->material;
    snprintf(order->fallback, sizeof order->fallback,
             "the effect %s is no longer installed, so " DEFAULT_EFFECT " stands in for it",
             material->effect);
    log_write(LOG_WARNING, "%s: %s", record->id, order->fallback);
    g_strlcpy(material->effect, DEFAULT_EFFECT, sizeof material->effect);
}

static bool apply_overrides(const Renderer *renderer, const Record *record, Order *order,
                            Error *error) {
    Material *material = &order->material, asked = order->shot.overrides;
    *material = record->material;
    fields_copy(material_fields, order->shot.overridden, &asked, material);
    bool effect_asked =
        order->shot.overridden & field_bit(material_fields, fields_find(material_fields, "effect"));
    if (!effect_asked && !renderer_has_effect(renderer, material->effect))
        fall_back_to_default_effect(record, order);
    if (strcmp(material->effect, record->material.effect) != 0)
        material->property_count = 0; // they were for the other effect

    g_strlcpy(asked.effect, material->effect, sizeof asked.effect);
    if (!renderer_check_material(renderer, &asked, error)) {
        bool of_property = renderer_has_effect(renderer, asked.effect);
        g_autofree char *name = g_strconcat(of_property ? PROPERTY_PREFIX : "", error->field, NULL);
        return fail(error, ERROR_BAD_PARAMETER, name, "%s", error->detail);
    }
    for (int i = 0; i < asked.property_count; i++)
        if (!material_set_property(material, &asked.properties[i], error))
            return false;
    return true;
}

static void aim_at_best_view(const Record *record, Order *order) {
    View *view = &order->shot.view;
    look_aim(&record->look, &order->material, &view->yaw, &view->pitch);
    // These show the whole sky, where a pitch would only bend the horizon.
    if (view->projection > PROJECTION_ORTHO)
        view->pitch = 0;
}

bool order_fit(const Call *call, const Record *record, Order *order, Error *error) {
    if (!apply_overrides(library_renderer(call->api->library), record, order, error))
        return false;
    order->material.exposure =
        look_exposure(&record->look, &order->material, record->arrangement.hdr);
    if (order->shot.look == LOOK_BEST)
        aim_at_best_view(record, order);
    return true;
}

Digest order_etag(const Call *call, const Record *record, const Order *order) {
    const Api *api = call->api;
    g_autoptr(GString) inputs = g_string_sized_new(1024);
    g_string_printf(inputs, "%s %s %s %d %s ", SKYBOXD_VERSION,
                    renderer_fingerprint(library_renderer(api->library)), record->content.hex,
                    call->grant.max_detail,
                    call->has_key && api->watermark ? watermark_name(api->watermark) : "");
    fields_fingerprint(shot_fields, &order->shot, inputs);
    fields_fingerprint(material_fields, &order->material, inputs);
    for (int i = 0; i < order->material.property_count; i++) {
        const Property *property = &order->material.properties[i];
        g_string_append_len(inputs, property->name, (gssize)strlen(property->name) + 1);
        g_string_append_len(inputs, (const char *)property->values, sizeof property->values);
    }
    return digest_shorten(digest_sha256((Bytes){(uint8_t *)inputs->str, inputs->len}), ETAG_DIGITS);
}
