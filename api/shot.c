#include "api/shot.h"

#include <math.h>
#include <string.h>

#include "sky/material_fields.h"

enum { USUAL_SIZE = 512, LARGEST_SIZE = 65535, USUAL_FRAMES = 60 };

#define ANGLE .kind = FIELD_NUMBER, .fallback = "0", .min = -1e9, .max = 1e9
#define FIELD_OF_VIEW .kind = FIELD_NUMBER, .min = 0, .max = 180, .exclusive = true
#define MATRIX .kind = FIELD_NUMBERS, .min = -1e30, .max = 1e30
#define CHOICES(...)                                                                               \
    .choices = (const char *const[]) {                                                             \
        __VA_ARGS__, NULL                                                                          \
    }

const Field shot_fields[] = {
    {"yaw", MEMBER(Shot, view.yaw), ANGLE, .help = "Degrees; positive turns right."},
    {"pitch", MEMBER(Shot, view.pitch), ANGLE, .help = "Degrees; positive looks up."},
    {"roll", MEMBER(Shot, view.roll), ANGLE,
     .help = "Degrees; positive lowers the camera's right side."},
    {"fov", MEMBER(Shot, view.fov), FIELD_OF_VIEW, .fallback = "60",
     .help = "The vertical field of view, in degrees."},
    {"hfov", MEMBER(Shot, hfov), FIELD_OF_VIEW,
     .help = "The horizontal field of view, in place of fov."},
    {"width", MEMBER(Shot, view.width), FIELD_INTEGER, NULL, 1, LARGEST_SIZE,
     .help = "Pixels; 512 if neither is given. One alone keeps the projection's natural shape."},
    {"height", MEMBER(Shot, view.height), FIELD_INTEGER, NULL, 1, LARGEST_SIZE, .help = "Pixels."},
    {"projection", MEMBER(Shot, view.projection), FIELD_CHOICE, "perspective",
     CHOICES("perspective", "ortho", "equirect", "cross", "planet", "ball"),
     .help = "How directions become pixels."},
    {"view", MEMBER(Shot, view.view.values), MATRIX,
     .help = "An engine's view matrix, in OpenGL's memory order."},
    {"proj", MEMBER(Shot, view.proj.values), MATRIX,
     .help = "An engine's projection matrix, in OpenGL's memory order."},
    {"engine", MEMBER(Shot, view.engine), FIELD_CHOICE, "opengl",
     CHOICES("opengl", "vulkan", "unity", "xna", "direct3d"),
     .help = "Whose conventions the matrices follow."},
    {"sky", MEMBER(Shot, view.sky), FIELD_BOOL, "true", .help = "false draws only the background."},
    {"background", MEMBER(Shot, view.background), FIELD_COLOR, "00000000", .max = 1,
     .help = "The clear colour."},
    {"samples", MEMBER(Shot, view.samples), FIELD_INTEGER, "1", 1, 16, CHOICES("1", "4", "16"),
     .help = "Supersampling, in linear light."},
    {"probes", MEMBER(Shot, view.probes), FIELD_BOOL, "false",
     .help = "A chrome and a matte ball in front of the sky, lit by it."},
    {"look", MEMBER(Shot, look), FIELD_CHOICE, "none", CHOICES("none", "best"),
     .help = "best aims at the record's best_view."},
    {"format", MEMBER(Shot, format), FIELD_CHOICE, "png",
     CHOICES("png", "jpeg", "webp", "hdr", "auto"),
     .help = "hdr is linear and not tone-mapped; auto goes by the Accept header."},
    {"quality", MEMBER(Shot, quality), FIELD_INTEGER, "85", 1, 100, .help = "For JPEG and WebP."},
    {"frames", MEMBER(Shot, frames), FIELD_INTEGER, NULL, 1, 3600,
     .help = "An animated WebP of one full turn, in this many frames; 60 with duration alone."},
    {"duration", MEMBER(Shot, duration), FIELD_NUMBER, "6", 0, 3600, .exclusive = true,
     .help = "Seconds that the turn takes."},
    {"preset", MEMBER(Shot, preset), FIELD_TEXT,
     .help = "A named set of these parameters; explicit ones win."},
    {0},
};

// Parameters that contradict each other. The second is blamed.
static const struct {
    const char *names[2], *why;
} rivals[] = {
    {{"fov", "hfov"}, "each sets the field of view"},
    {{"proj", "fov"}, "the matrix sets the field of view"},
    {{"proj", "hfov"}, "the matrix sets the field of view"},
    {{"projection", "proj"}, "the matrix sets the projection"},
    {{"view", "yaw"}, "the matrix aims the camera"},
    {{"view", "pitch"}, "the matrix aims the camera"},
    {{"view", "roll"}, "the matrix aims the camera"},
    {{"look", "view"}, "each aims the camera"},
    {{"look", "yaw"}, "each aims the camera"},
    {{"look", "pitch"}, "each aims the camera"},
    {{"frames", "format"}, "an animation is always a WebP"},
    {{"duration", "format"}, "an animation is always a WebP"},
};

// Values with which a parameter contradicts nothing.
static const struct {
    const char *name, *value;
} agreeable[] = {
    {"look", "none"},        {"projection", "perspective"},
    {"projection", "ortho"}, {"format", "webp"},
    {"format", "auto"},      {"frames", "1"},
};

static bool can_contradict(const Query *query, const char *name) {
    const char *value = query_get(query, name);
    if (!value)
        return false;
    g_autofree char *bare = g_strstrip(g_strdup(value));
    for (size_t i = 0; i < G_N_ELEMENTS(agreeable); i++)
        if (strcmp(agreeable[i].name, name) == 0 &&
            g_ascii_strcasecmp(agreeable[i].value, bare) == 0)
            return false;
    return true;
}

bool shot_has_rival(const Query *query, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++)
        for (int side = 0; side < 2; side++)
            if (strcmp(rivals[i].names[side], name) == 0 &&
                can_contradict(query, rivals[i].names[!side]))
                return true;
    return false;
}

static bool check_rivals(const Query *query, Error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
        const char *const *names = rivals[i].names;
        if (can_contradict(query, names[0]) && can_contradict(query, names[1]))
            return fail(error, ERROR_BAD_PARAMETER, names[1],
                        "%s and %s contradict each other, since %s; give one", names[0], names[1],
                        rivals[i].why);
    }
    return true;
}

static bool settle_animation(const Query *query, Shot *shot, Error *error) {
    if (!shot->frames)
        shot->frames = query_get(query, "duration") ? USUAL_FRAMES : 1;
    if (shot->frames == 1)
        return true;
    shot->format = ENCODING_WEBP;
    shot->format_given = true;
    return shot->duration * 1000 >= shot->frames ||
           fail(error, ERROR_BAD_PARAMETER, "duration",
                "duration is in seconds, and must give each of the %d frames a millisecond",
                shot->frames);
}

static bool read_overrides(const Query *query, Shot *shot, Error *error) {
    if (!query_read(query, material_fields, &shot->overrides, error))
        return false;
    FOR_EACH_PARAMETER (parameter, query) {
        const Field *field = fields_find(material_fields, parameter->name);
        if (field)
            shot->overridden |= field_bit(material_fields, field);
        if (g_str_has_prefix(parameter->name, PROPERTY_PREFIX) &&
            !material_parse_property(&shot->overrides, parameter->name + strlen(PROPERTY_PREFIX),
                                     parameter->value, error))
            return fail(error, error->code, parameter->name, "%s", error->detail);
    }
    return material_check(&shot->overrides, error);
}

bool shot_read(const Query *query, Shot *shot, Error *error) {
    *shot = (Shot){.view.view.given = query_get(query, "view"),
                   .view.proj.given = query_get(query, "proj"),
                   .format_given = query_get(query, "format")};
    return query_read(query, shot_fields, shot, error) && check_rivals(query, error) &&
           view_check(&shot->view, error) && settle_animation(query, shot, error) &&
           read_overrides(query, shot, error);
}

static int whole_pixels(double pixels) {
    return (int)lround(CLAMP(pixels, 1, LARGEST_SIZE));
}

void shot_settle_size(Shot *shot, int largest) {
    View *view = &shot->view;
    double aspect = view_natural_aspect(view);
    if (!view->width && !view->height)
        view->width = whole_pixels(MIN(USUAL_SIZE, floor(largest * MIN(aspect, 1))));
    if (!view->width)
        view->width = whole_pixels(view->height * aspect);
    if (!view->height)
        view->height = whole_pixels(view->width / aspect);
    if (shot->hfov > 0)
        view->fov = atan(tan(shot->hfov * G_PI / 360) * view->height / view->width) * 360 / G_PI;
}
