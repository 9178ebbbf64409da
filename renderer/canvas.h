// What one worker draws with: its programs, and a buffer that holds one strip of a picture.
// Only the thread whose context made it may use it.
#pragma once

#include "renderer/probes.h"

typedef struct Canvas Canvas;

// What a picture is drawn from.
typedef struct {
    const Plan *plan;
    GLuint texture;
    const Irradiance *irradiance; // if the plan has probes
} Scene;

// `workers` is how many canvases there will be, which divide the memory for programs.
Canvas *canvas_new(int workers);
void canvas_free(Canvas *canvas);

// How many rows of this picture to draw at a time.
int canvas_strip_rows(const Plan *plan);

// Draws rows of the picture. They lie with no padding in the canvas's memory, until the next call.
void *canvas_draw(Canvas *canvas, const Scene *scene, int first_row, int rows, Error *error);

// The same for rows of nothing but the background.
void *canvas_clear(Canvas *canvas, const Plan *plan, int rows, Error *error);

// Compiles a variant ahead of its use.
bool canvas_compile(Canvas *canvas, const Variant *variant, Error *error);

// Makes the driver drop this context's hold on deleted textures, so that their memory is freed.
void canvas_release_textures(Canvas *canvas);
