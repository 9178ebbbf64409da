// Draws skies with OpenGL, on worker threads that share one LRU cache of cubemaps.
// Every function but open and close may be called from any number of threads.
#pragma once

#include "base/json.h"
#include "renderer/view.h"
#include "sky/material.h"

typedef struct {
    int workers;
    int queue;           // drawings that may wait for a worker; one more is `busy`
    size_t cache_bytes;  // the budget of the cubemap cache
    const char *effects; // the operator's folder of effects, or NULL
    bool software;       // use Mesa's llvmpipe even where there is a GPU
} RendererOptions;

// A sky's levels (sky/levels.h). The renderer asks only for those that it needs and lacks.
typedef struct {
    const char *key; // names the texels: equal keys are equal skies
    int face_size;
    bool hdr;
    // Copies part of a level, on a worker. A level is read whole and in order, and nothing of it is
    // shown until all has been read. A failure here is the drawing's failure, and no other's.
    bool (*read)(void *context, int level, size_t offset, size_t size, void *into, Error *error);
    void *context;
} LevelReader;

// Takes the picture's next `count` rows from the top, on a worker, as encoder_write() does.
// Failing ends the drawing.
typedef bool RowSink(void *context, void *rows, int count, Error *error);

typedef struct {
    LevelReader sky;
    Material material; // with a number for its exposure
    View view;
    bool linear;    // rows of floats in linear light, not tone-mapped, in place of sRGB bytes
    int max_detail; // if not 0, no level with larger faces is sampled, by anything
    RowSink *sink;
    // If not NULL, asked before each piece of work; true ends the drawing as `busy`.
    bool (*abandoned)(void *context);
    void *context; // for both of those
} Drawing;

// Seconds that a drawing spent in each stage. renderer_draw() adds to them.
typedef struct {
    double queue, load, draw, sink;
} DrawTimes;

typedef struct {
    uint64_t cache_bytes, cache_entries, cache_hits, cache_misses, cache_evictions, queued;
} RendererStats;

typedef struct Renderer Renderer;

// Starts EGL and the workers, compiles every effect, and logs which device draws.
Renderer *renderer_open(const RendererOptions *options, Error *error);

// Call it once no drawing is under way. Accepts NULL.
void renderer_close(Renderer *renderer);

// Waits until the picture has gone to its sink. Every level is read before the first row is sent.
// The rows, and how they are divided, depend only on the drawing and the options.
bool renderer_draw(Renderer *renderer, const Drawing *drawing, DrawTimes *times, Error *error);

// Whether it can still draw. Never waits for the workers.
bool renderer_is_healthy(Renderer *renderer);
RendererStats renderer_stats(Renderer *renderer);

// Changes whenever the same drawing could give other pixels: with the device, shaders or budget.
const char *renderer_fingerprint(const Renderer *renderer);

bool renderer_has_effect(const Renderer *renderer, const char *name);

// Refuses, as `bad_material`, an unknown effect, a property that the effect lacks, or one of the
// wrong length. Drawing ignores such properties.
bool renderer_check_material(const Renderer *renderer, const Material *material, Error *error);

// [{"name": ..., "properties": [{"name", "type", "default"}]}], by name.
cJSON *renderer_describe_effects(const Renderer *renderer);
