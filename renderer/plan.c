#include "renderer/plan.h"

#include <cglm/cglm.h>

#include "renderer/camera.h"
#include "sky/levels.h"

// A level is used until it has this many texels to a sample at the centre of a face. This comes
// closest to a supersampled picture: a finer level sparkles, and a coarser one is soft.
static const double MOST_TEXELS_PER_SAMPLE = 1.7;

// A perspective picture whose corners are further off its axis than this needs several levels.
static const float WIDEST_FLAT_COSINE = 0.4f;

// The sharpness of nearest filtering, and one that only hides rounding near a texel's centre.
static const float CRISP = 1e6f, EXACT_AT_CENTRES = 1.01f;

static const double MOST_GAIN = 1e20;

enum { LARGEST_SURVEY_FACE = 36 };

// The angle between samples, where it is least and where the level is chosen.
typedef struct {
    double least;
    bool varies; // too widely for one level
} Footprint;

static void store_matrix(mat3 matrix, vec4 columns[3]) {
    for (int column = 0; column < 3; column++)
        glm_vec4(matrix[column], 0, columns[column]);
}

// Makes the picture a part of the projection's plane that is this large and has this centre.
static void span_plane(Plan *plan, double width, double height, double centre_x) {
    plan->frame.scale[0] = (float)(width / plan->width);
    plan->frame.scale[1] = (float)(-height / plan->height);
    plan->frame.offset[0] = (float)(centre_x - width / 2);
    plan->frame.offset[1] = (float)(height / 2);
    plan->frame.spacing =
        fmaxf(plan->frame.scale[0], -plan->frame.scale[1]) / (float)plan->frame.grid;
}

// The same with square pixels, and a circle of this radius just fitting.
static void span_circle(Plan *plan, double radius) {
    double per_pixel = 2 * radius / MIN(plan->width, plan->height);
    span_plane(plan, per_pixel * plan->width, per_pixel * plan->height, 0);
}

static Footprint plan_perspective(Plan *plan, const View *view, mat3 camera) {
    mat3 lens, axes;
    camera_lens(view, lens);
    glm_mat3_mul(camera, lens, axes);
    store_matrix(axes, plan->frame.to_sky);
    span_plane(plan, 2, 2, 0);
    plan->frame.spacing = fmaxf(glm_vec3_norm(axes[0]) * plan->frame.scale[0],
                                glm_vec3_norm(axes[1]) * -plan->frame.scale[1]) /
                          (float)plan->frame.grid;

    // The rays end on a plane, and a sample's angle is its spacing over its ray's length.
    vec3 normal;
    glm_vec3_crossn(axes[0], axes[1], normal);
    float longest = 0, shortest = fabsf(glm_vec3_dot(normal, axes[2]));
    for (int corner = 0; corner < 4; corner++) {
        vec3 ray;
        glm_mat3_mulv(axes, (vec3){corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 1}, ray);
        longest = fmaxf(longest, glm_vec3_norm(ray));
    }
    if (shortest == 0) // so long a lens that its axes are lost to rounding
        shortest = longest;
    bool wide = shortest < WIDEST_FLAT_COSINE * longest;
    return (Footprint){plan->frame.spacing / (wide ? longest : shortest), wide};
}

static Footprint plan_cross(Plan *plan) {
    span_plane(plan, 8, 6, 1);
    return (Footprint){plan->frame.spacing, false};
}

static Footprint plan_projection(Plan *plan, const View *view) {
    mat3 camera;
    camera_to_sky(view, plan->material, camera);
    store_matrix(camera, plan->frame.camera);
    store_matrix(camera, plan->frame.to_sky);
    switch (view->projection) {
    case PROJECTION_EQUIRECT:
        span_plane(plan, 2 * M_PI, M_PI, 0);
        return (Footprint){plan->frame.spacing, true};
    case PROJECTION_CROSS:
        return plan_cross(plan);
    case PROJECTION_PLANET:
        span_circle(plan, 2);
        return (Footprint){2 * plan->frame.spacing / (1 + glm_vec2_norm2(plan->frame.offset)),
                           true};
    case PROJECTION_BALL:
        span_circle(plan, 1);
        return (Footprint){2 * plan->frame.spacing, true};
    default:
        return plan_perspective(plan, view, camera);
    }
}

static double texels_per_sample(Footprint footprint, int face_size) {
    return footprint.least * face_size / 2;
}

// The finest level that is not too fine.
static int choose_level(Footprint footprint, int face_size) {
    int level = 0;
    while (level_size(face_size, level) > 1 &&
           texels_per_sample(footprint, level_size(face_size, level)) > MOST_TEXELS_PER_SAMPLE)
        level++;
    return level;
}

// Finer levels than `max_detail` are not in the texture at all, so no shader can reach them.
static CubemapShape choose_shape(const Drawing *drawing, int level, bool with_smaller,
                                 TextureLimits limits) {
    for (;; level++) {
        int size = level_size(drawing->sky.face_size, level);
        CubemapShape shape = {level, size, with_smaller ? level_count(size) : 1};
        bool fits = cubemap_bytes(shape) <= limits.bytes &&
                    MAX(cubemap_width(shape), cubemap_height(shape)) <= limits.side;
        if (size == 1 || (fits && (!drawing->max_detail || size <= drawing->max_detail)))
            return shape;
    }
}

static float choose_sharpness(const Plan *plan, Footprint footprint, int face_size) {
    if (plan->material->filter == FILTER_NEAREST && texels_per_sample(footprint, face_size) < 1)
        return CRISP;
    return plan->variant.projection == PROJECTION_CROSS ? EXACT_AT_CENTRES : 1;
}

static void plan_colours(Plan *plan, const Drawing *drawing) {
    const Material *material = plan->material;
    for (int channel = 0; channel < 3; channel++) {
        double tint = pow(2 * material->tint[channel], plan->variant.linear_space ? 2.2 : 1);
        plan->frame.gain[channel] =
            (float)fmin(fmin(tint, MOST_GAIN) * material->exposure, MOST_GAIN);
    }
    for (int channel = 0; channel < 4; channel++) {
        float value = (float)drawing->view.background[channel];
        plan->frame.background[channel] =
            drawing->linear && channel < 3 ? srgb_to_light(value) : value;
    }
}

static void plan_texture(Frame *frame, CubemapShape shape) {
    frame->texel[0] = 1 / (float)cubemap_width(shape);
    frame->texel[1] = 1 / (float)cubemap_height(shape);
    frame->face_size = shape.face_size;
    frame->last_level = shape.levels - 1;
}

static void place_probes(Frame *frame, float width, float height) {
    frame->radius = fminf(0.16f * width, 0.2f * height);
    frame->chrome[0] = width / 2 - 1.15f * frame->radius;
    frame->matte[0] = width / 2 + 1.15f * frame->radius;
    frame->chrome[1] = frame->matte[1] = height / 2;
}

Plan plan_drawing(const Drawing *drawing, const Effect *effect, TextureLimits limits) {
    const View *view = &drawing->view;
    const Material *material = &drawing->material;
    bool hdr = drawing->sky.hdr;
    Plan plan = {
        .variant = {.effect = effect,
                    .projection = view->projection,
                    .tonemap = hdr && !drawing->linear ? material->tonemap : TONEMAP_NONE,
                    .hdr = hdr,
                    .linear_space = hdr || material->color_space == COLOR_SPACE_LINEAR,
                    .supersampled = view->samples > 1,
                    .probes = view->probes,
                    .floats = drawing->linear},
        .material = material,
        .width = view->width,
        .height = view->height,
        .frame.grid = (int)lround(sqrt(view->samples)),
    };
    Footprint footprint = plan_projection(&plan, view);
    plan.shape = choose_shape(drawing, choose_level(footprint, drawing->sky.face_size),
                              footprint.varies || view->probes, limits);
    plan.variant.blended = footprint.varies;
    plan.frame.sharpness = choose_sharpness(&plan, footprint, drawing->sky.face_size);
    plan.variant.sharpened = plan.frame.sharpness != 1;
    plan_texture(&plan.frame, plan.shape);
    plan_colours(&plan, drawing);
    place_probes(&plan.frame, (float)view->width, (float)view->height);
    return plan;
}

// Each texel of the level gets the same number of samples. Otherwise a sun that fills one texel
// would count for anything from half to twice its light, by where it stands.
Plan plan_survey(const Plan *picture) {
    int level = 0;
    while (level_size(picture->shape.face_size, level) > LARGEST_SURVEY_FACE)
        level++;
    int face_size = level_size(picture->shape.face_size, level);
    face_size *= LARGEST_SURVEY_FACE / face_size;

    Plan plan = *picture;
    plan.variant = (Variant){.effect = picture->variant.effect,
                             .projection = PROJECTION_CROSS,
                             .tonemap = TONEMAP_NONE,
                             .hdr = picture->variant.hdr,
                             .linear_space = picture->variant.linear_space,
                             .floats = true};
    plan.width = 4 * face_size;
    plan.height = 3 * face_size;
    plan.frame.grid = 1;
    store_matrix(GLM_MAT3_IDENTITY, plan.frame.to_sky);
    plan.frame.level = level;
    plan_cross(&plan);
    return plan;
}
