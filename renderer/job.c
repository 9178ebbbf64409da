#include "renderer/job.h"

#include "base/clock.h"

typedef struct {
    Workers *workers;
    Cache *cache;
    const Drawing *drawing;
    const Plan *plan;
    Lease lease;
    CubemapLoader *loader; // while the lease is not loaded
    Irradiance irradiance;
    bool lit; // the irradiance is worked out
    int next_row;
    DrawTimes *times;
    double clock; // when the last stage that was timed ended
} Job;

// Charges a stage with the time since the last one.
static void lap(Job *job, double *stage) {
    double now = clock_now();
    *stage += now - job->clock;
    job->clock = now;
}

static bool delete_garbage(Job *job) {
    bool found = false;
    for (GLuint texture; (texture = cache_take_garbage(job->cache)); found = true)
        glDeleteTextures(1, &texture);
    if (found)
        workers_release_textures(job->workers);
    return found;
}

static bool load_piece(Job *job, Error *error) {
    // Deleting is a step of its own: the workers let go of the textures before the next.
    if (delete_garbage(job))
        return true;
    Lease *lease = &job->lease;
    if (!lease->texture && !(lease->texture = cubemap_allocate(job->plan->shape, error)))
        return false;
    if (!cubemap_loader_step(job->loader, lease->texture, error))
        return false;
    if (cubemap_loader_is_done(job->loader)) {
        glFinish();
        cache_publish(job->cache, lease);
    }
    return true;
}

static bool light_probes(Job *job, Canvas *canvas, Error *error) {
    Plan survey = plan_survey(job->plan);
    Scene scene = {.plan = &survey, .texture = job->lease.texture};
    const float *light = canvas_draw(canvas, &scene, 0, survey.height, error);
    if (light)
        probes_irradiance(&survey, light, &job->irradiance);
    return job->lit = light;
}

static bool draw_strip(Job *job, Canvas *canvas, Error *error) {
    const Drawing *drawing = job->drawing;
    const Plan *plan = job->plan;
    Scene scene = {plan, job->lease.texture, &job->irradiance};
    int count = MIN(canvas_strip_rows(plan), plan->height - job->next_row);
    void *rows = drawing->view.sky ? canvas_draw(canvas, &scene, job->next_row, count, error)
                                   : canvas_clear(canvas, plan, count, error);
    job->next_row += count;
    lap(job, &job->times->draw);
    return rows && drawing->sink(drawing->context, rows, count, error);
}

static StepResult take_step(Canvas *canvas, void *argument, Error *error) {
    Job *job = argument;
    const Drawing *drawing = job->drawing;
    lap(job, &job->times->queue);
    bool ok;
    if (drawing->abandoned && drawing->abandoned(drawing->context)) {
        ok = fail(error, ERROR_BUSY, NULL, "the picture is no longer wanted");
    } else if (drawing->view.sky && !job->lease.loaded) {
        ok = load_piece(job, error);
        lap(job, &job->times->load);
    } else if (drawing->view.sky && drawing->view.probes && !job->lit) {
        ok = light_probes(job, canvas, error);
        lap(job, &job->times->draw);
    } else {
        ok = draw_strip(job, canvas, error);
        lap(job, &job->times->sink);
    }
    return !ok ? STEP_FAILED : job->next_row < job->plan->height ? STEP_MORE : STEP_DONE;
}

static bool run_with_sky(Job *job, Error *error) {
    const LevelReader *sky = &job->drawing->sky;
    CubemapShape shape = job->plan->shape;
    g_autofree char *key = g_strdup_printf("%s %d+%d", sky->key, shape.first, shape.levels);
    job->lease = cache_acquire(job->cache, key, cubemap_width(shape), cubemap_bytes(shape));
    bool ok = (job->lease.loaded || (job->loader = cubemap_loader_new(sky, shape, error))) &&
              workers_run(job->workers, take_step, job, error);
    cubemap_loader_free(job->loader);
    cache_release(job->cache, &job->lease);
    return ok;
}

bool job_run(Workers *workers, Cache *cache, const Drawing *drawing, const Plan *plan,
             DrawTimes *times, Error *error) {
    Job job = {.workers = workers,
               .cache = cache,
               .drawing = drawing,
               .plan = plan,
               .times = times,
               .clock = clock_now()};
    return drawing->view.sky ? run_with_sky(&job, error)
                             : workers_run(workers, take_step, &job, error);
}
