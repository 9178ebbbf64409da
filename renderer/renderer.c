#include "renderer/renderer.h"

#include <stdatomic.h>

#include "base/assets.h"
#include "base/digest.h"
#include "base/log.h"
#include "renderer/job.h"

// llvmpipe advertises larger textures than it can address.
static const size_t MOST_TEXTURE_BYTES = 2047 * MIB;

struct Renderer {
    Egl *egl;
    GTree *effects;
    Cache *cache;
    Workers *workers;
    TextureLimits limits;
    int worker_count, queue_limit;
    atomic_int drawings; // under way or waiting
    Digest fingerprint;
};

static bool draw_blank_pixel(const Renderer *renderer, Canvas *canvas, bool hdr, Error *error) {
    const Drawing drawing = {
        .sky = {.face_size = 1, .hdr = hdr},
        .material.orientation[3] = 1,
        .view = {.width = 1, .height = 1, .fov = 60, .samples = 1},
    };
    const Effect *effect = g_tree_lookup(renderer->effects, DEFAULT_EFFECT);
    Plan plan = plan_drawing(&drawing, effect, renderer->limits);
    Scene scene = {.plan = &plan, .texture = cubemap_allocate(plan.shape, error)};
    bool drawn = scene.texture && canvas_draw(canvas, &scene, 0, 1, error);
    glDeleteTextures(1, &scene.texture);
    return drawn;
}

// Draws the two commonest kinds of picture, since drivers finish a shader only when it first draws.
static StepResult warm_up(Canvas *canvas, void *renderer, Error *error) {
    bool drawn = draw_blank_pixel(renderer, canvas, false, error) &&
                 draw_blank_pixel(renderer, canvas, true, error);
    return drawn ? STEP_DONE : STEP_FAILED;
}

static StepResult compile_effects(Canvas *canvas, void *effects, Error *error) {
    for (GTreeNode *node = g_tree_node_first(effects); node; node = g_tree_node_next(node)) {
        Variant variant = {.effect = g_tree_node_value(node), .tonemap = TONEMAP_NONE};
        if (!canvas_compile(canvas, &variant, error))
            return STEP_FAILED;
    }
    return STEP_DONE;
}

static Digest take_fingerprint(const Renderer *renderer) {
    g_autoptr(cJSON) properties = effects_describe(renderer->effects);
    g_autofree char *defaults = json_print(properties);
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_string_printf(inputs, "%s\n%s\n%zu\n%s\n", SKYBOXD_VERSION, egl_describe(renderer->egl),
                    renderer->limits.bytes, defaults);
    for (const Asset *asset = assets; asset->path; asset++)
        if (g_str_has_prefix(asset->path, "shaders/"))
            g_string_append(inputs, asset->text);
    for (GTreeNode *at = g_tree_node_first(renderer->effects); at; at = g_tree_node_next(at))
        g_string_append(inputs, ((const Effect *)g_tree_node_value(at))->source);
    return digest_sha256(bytes_of_text(inputs->str));
}

static bool start(Renderer *renderer, const RendererOptions *options, Error *error) {
    if (!(renderer->effects = effects_load(options->effects, error)) ||
        !(renderer->egl = egl_open(options->software, error)))
        return false;
    log_write(LOG_INFO, "drawing with %s", egl_describe(renderer->egl));
    renderer->limits = (TextureLimits){MIN(options->cache_bytes, MOST_TEXTURE_BYTES),
                                       egl_max_texture_side(renderer->egl)};
    renderer->fingerprint = take_fingerprint(renderer);
    size_t smallest = cubemap_bytes((CubemapShape){.face_size = 1, .levels = 1});
    renderer->cache = cache_new(MAX(options->cache_bytes, smallest));
    renderer->workers = workers_start(renderer->egl, options->workers, warm_up, renderer, error);
    return renderer->workers &&
           workers_run(renderer->workers, compile_effects, renderer->effects, error);
}

Renderer *renderer_open(const RendererOptions *options, Error *error) {
    Renderer *renderer = g_new0(Renderer, 1);
    renderer->worker_count = options->workers;
    renderer->queue_limit = options->queue;
    if (start(renderer, options, error))
        return renderer;
    renderer_close(renderer);
    return NULL;
}

void renderer_close(Renderer *renderer) {
    if (!renderer)
        return;
    workers_stop(renderer->workers);
    cache_free(renderer->cache);
    egl_close(renderer->egl);
    g_clear_pointer(&renderer->effects, g_tree_unref);
    g_free(renderer);
}

static bool enter_queue(Renderer *renderer, Error *error) {
    int drawings = renderer->drawings;
    do {
        if (drawings - renderer->worker_count >= renderer->queue_limit)
            return fail(error, ERROR_BUSY, NULL, "%d pictures are waiting already; try again soon",
                        renderer->queue_limit);
    } while (!atomic_compare_exchange_weak(&renderer->drawings, &drawings, drawings + 1));
    return true;
}

bool renderer_draw(Renderer *renderer, const Drawing *drawing, DrawTimes *times, Error *error) {
    const Effect *effect = g_tree_lookup(renderer->effects, drawing->material.effect);
    if (!effect)
        return renderer_check_material(renderer, &drawing->material, error);
    if (!enter_queue(renderer, error))
        return false;
    Plan plan = plan_drawing(drawing, effect, renderer->limits);
    bool drawn = job_run(renderer->workers, renderer->cache, drawing, &plan, times, error);
    renderer->drawings--;
    return drawn;
}

bool renderer_is_healthy(Renderer *renderer) {
    return !workers_are_stuck(renderer->workers);
}

RendererStats renderer_stats(Renderer *renderer) {
    int waiting = renderer->drawings - renderer->worker_count;
    RendererStats stats = {.queued = MAX(waiting, 0)};
    cache_report(renderer->cache, &stats);
    return stats;
}

const char *renderer_fingerprint(const Renderer *renderer) {
    return renderer->fingerprint.hex;
}

bool renderer_has_effect(const Renderer *renderer, const char *name) {
    return g_tree_lookup(renderer->effects, name);
}

bool renderer_check_material(const Renderer *renderer, const Material *material, Error *error) {
    return effects_check_material(renderer->effects, material, error);
}

cJSON *renderer_describe_effects(const Renderer *renderer) {
    return effects_describe(renderer->effects);
}
