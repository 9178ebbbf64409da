#include "renderer/canvas.h"

#include <math.h>

enum {
    FRAGMENT_BYTES = 16,
    MOST_SIDE = 4096, // of one draw: every driver allows a viewport of twice that
};

struct Canvas {
    Programs *programs;
    bool on_processor;
    GLuint vertices, frame, framebuffer, target, irradiance;
    int target_width, target_height; // in fragments
    Buffer rows;
};

Canvas *canvas_new(int workers) {
    Canvas *canvas = g_new0(Canvas, 1);
    canvas->programs = programs_new(workers);
    canvas->on_processor = g_str_has_prefix((const char *)glGetString(GL_RENDERER), "llvmpipe");
    glGenVertexArrays(1, &canvas->vertices);
    glBindVertexArray(canvas->vertices);
    glGenBuffers(1, &canvas->frame);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, canvas->frame);
    glGenRenderbuffers(1, &canvas->target);
    glBindRenderbuffer(GL_RENDERBUFFER, canvas->target);
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              canvas->target);
    glGenTextures(1, &canvas->irradiance);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, canvas->irradiance);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glActiveTexture(GL_TEXTURE0);
    return canvas;
}

void canvas_free(Canvas *canvas) {
    programs_free(canvas->programs);
    glDeleteTextures(1, &canvas->irradiance);
    glDeleteFramebuffers(1, &canvas->framebuffer);
    glDeleteRenderbuffers(1, &canvas->target);
    glDeleteBuffers(1, &canvas->frame);
    glDeleteVertexArrays(1, &canvas->vertices);
    buffer_free(&canvas->rows);
    g_free(canvas);
}

static int pixel_bytes(const Plan *plan) {
    return plan->variant.floats ? 4 * sizeof(float) : 4;
}

// The fragments that hold this many pixels.
static int fragments(const Plan *plan, int pixels) {
    return (pixels * pixel_bytes(plan) + FRAGMENT_BYTES - 1) / FRAGMENT_BYTES;
}

// A strip and its texels must stay in the processor's cache for the encoder, yet be worth a draw.
// llvmpipe shades blocks of 16 rows, or else of 4.
int canvas_strip_rows(const Plan *plan) {
    enum { BEST_ROWS = 32, LEAST_SAMPLES = 16 * 1024, MOST_SAMPLES = 64 * 1024 };
    int row_samples = plan->width * plan->frame.grid * plan->frame.grid;
    int rows = CLAMP(BEST_ROWS, LEAST_SAMPLES / row_samples, MOST_SAMPLES / row_samples);
    rows = MIN(rows, MOST_SIDE);
    return MAX(4, rows - rows % (rows > 16 ? 16 : 4));
}

static bool fit_target(Canvas *canvas, int width, int height, Error *error) {
    if (width == canvas->target_width && height <= canvas->target_height)
        return true;
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32UI, width, height);
    // Mesa raises no error when it has no memory for this, and only leaves the target incomplete.
    bool made = gl_check("making room for a picture", error) &&
                (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
                 fail(error, ERROR_BUSY, NULL, "OpenGL has no room for a picture"));
    canvas->target_width = made ? width : 0;
    canvas->target_height = height;
    return made;
}

static void set_properties(GLuint program, const Effect *effect, const Material *material) {
    const PFNGLUNIFORM1FVPROC setters[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    for (int i = 0; i < effect->property_count; i++) {
        const Property *property = &effect->properties[i];
        const double *values = effect_value(property, material)->values;
        setters[property->count - 1](
            glGetUniformLocation(program, property->name), 1,
            (float[]){(float)values[0], (float)values[1], (float)values[2], (float)values[3]});
    }
}

// The rectangle is cut from one triangle that fits the viewport. A larger triangle would be clipped
// into two, and llvmpipe would shade the blocks along their diagonal twice.
static void draw_rectangle(int left, int top, int width, int height) {
    glEnable(GL_SCISSOR_TEST);
    for (int done = 0; done < width; done += MOST_SIDE) {
        int columns = MIN(MOST_SIDE, width - done);
        glViewport(left + done, top, 2 * columns, 2 * height);
        glScissor(left + done, top, columns, height);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glDisable(GL_SCISSOR_TEST);
}

// Gives the program, now in use, or 0.
static GLuint use_program(Canvas *canvas, const Variant *variant, const Material *material,
                          Error *error) {
    GLuint program = programs_picture(canvas->programs, variant, error);
    if (program) {
        glUseProgram(program);
        set_properties(program, variant->effect, material);
    }
    return program;
}

static bool draw_sky(Canvas *canvas, const Plan *plan, int rows, Error *error) {
    Variant variant = plan->variant;
    variant.probes = false;
    if (!use_program(canvas, &variant, plan->material, error))
        return false;
    draw_rectangle(0, 0, fragments(plan, plan->width), rows);
    return true;
}

static void set_frame(Frame frame, int first_row) {
    frame.first_row = (float)first_row;
    glBufferData(GL_UNIFORM_BUFFER, sizeof frame, &frame, GL_STREAM_DRAW);
}

// Whether the picture runs through more texels than the processor's cache holds, and through about
// one for each pixel.
static bool streams_texels(const Plan *plan) {
    int face_size = plan->shape.face_size;
    return face_size >= 512 && plan->frame.spacing * (float)face_size >= 1 &&
           !plan->variant.blended && !plan->variant.supersampled && plan->height >= 64;
}

// Neighbouring pixels share cache lines, so llvmpipe waits for memory a few lines at a time, for a
// third of its time. Drawing the strip coarsely first asks for the same lines many at once.
static bool prefetch_texels(Canvas *canvas, const Plan *plan, int first_row, int rows,
                            Error *error) {
    enum { ACROSS = 8, DOWN = 2 };
    Plan coarse = *plan;
    coarse.width = (plan->width + ACROSS - 1) / ACROSS;
    coarse.frame.scale[0] *= ACROSS;
    coarse.frame.scale[1] *= DOWN;
    set_frame(coarse.frame, first_row / DOWN);
    bool drawn = draw_sky(canvas, &coarse, rows / DOWN, error);
    glFlush();
    return drawn;
}

// Their program is costly, so it draws only the rectangle around them.
static bool draw_probes(Canvas *canvas, const Scene *scene, int first_row, int rows, Error *error) {
    const Plan *plan = scene->plan;
    const Frame *frame = &plan->frame;
    float reach = frame->radius + 1;
    int left = fragments(plan, MAX(0, (int)(frame->chrome[0] - reach)) + 1) - 1;
    int right = fragments(plan, (int)ceilf(frame->matte[0] + reach));
    int top = MAX(0, (int)(frame->chrome[1] - reach) - first_row);
    int bottom = MIN(rows, (int)ceilf(frame->chrome[1] + reach) - first_row);
    if (top >= bottom)
        return true;
    GLuint program = use_program(canvas, &plan->variant, plan->material, error);
    if (!program)
        return false;
    glActiveTexture(GL_TEXTURE1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB9_E5, IRRADIANCE_SIZE, IRRADIANCE_SIZE, 0, GL_RGBA,
                 GL_FLOAT, scene->irradiance->light);
    glActiveTexture(GL_TEXTURE0);
    glUniform1i(glGetUniformLocation(program, "skyboxd_irradiance"), 1);
    draw_rectangle(left, top, right - left, bottom - top);
    return true;
}

static void *read_rows(Canvas *canvas, const Plan *plan, int rows, Error *error) {
    int width = fragments(plan, plan->width);
    size_t padded = (size_t)width * FRAGMENT_BYTES, exact = (size_t)plan->width * pixel_bytes(plan);
    if (!buffer_reserve(&canvas->rows, padded * rows, error))
        return NULL;
    uint8_t *data = canvas->rows.data;
    glReadPixels(0, 0, width, rows, GL_RGBA_INTEGER, GL_UNSIGNED_INT, data);
    for (int row = 1; row < rows && exact < padded; row++)
        memmove(data + row * exact, data + row * padded, exact);
    return data;
}

void *canvas_draw(Canvas *canvas, const Scene *scene, int first_row, int rows, Error *error) {
    const Plan *plan = scene->plan;
    if (!fit_target(canvas, fragments(plan, plan->width), rows, error))
        return NULL;
    glBindTexture(GL_TEXTURE_2D_ARRAY, scene->texture);
    bool drawn = !canvas->on_processor || !streams_texels(plan) ||
                 prefetch_texels(canvas, plan, first_row, rows, error);
    set_frame(plan->frame, first_row);
    drawn = drawn && draw_sky(canvas, plan, rows, error) &&
            (!plan->variant.probes || draw_probes(canvas, scene, first_row, rows, error));
    void *data = drawn ? read_rows(canvas, plan, rows, error) : NULL;
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    return gl_check("drawing", error) ? data : NULL;
}

void *canvas_clear(Canvas *canvas, const Plan *plan, int rows, Error *error) {
    if (!fit_target(canvas, fragments(plan, plan->width), rows, error))
        return NULL;
    uint8_t bytes[FRAGMENT_BYTES];
    for (int i = 0; i < FRAGMENT_BYTES; i++)
        bytes[i] = (uint8_t)lroundf(plan->frame.background[i % 4] * 255);
    GLuint fragment[4];
    memcpy(fragment, plan->variant.floats ? (const void *)plan->frame.background : bytes,
           sizeof fragment);
    glClearBufferuiv(GL_COLOR, 0, fragment);
    void *data = read_rows(canvas, plan, rows, error);
    return gl_check("clearing", error) ? data : NULL;
}

bool canvas_compile(Canvas *canvas, const Variant *variant, Error *error) {
    return programs_picture(canvas->programs, variant, error);
}

void canvas_release_textures(Canvas *canvas) {
    Error ignored; // the next drawing lets go of them too
    GLuint program = programs_release(canvas->programs, &ignored);
    if (program && fit_target(canvas, MAX(1, canvas->target_width), 1, &ignored)) {
        glUseProgram(program);
        draw_rectangle(0, 0, 1, 1);
    }
    glFinish();
    gl_check("releasing textures", &ignored);
}
