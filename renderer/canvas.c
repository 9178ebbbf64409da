#include "renderer/canvas.h"

#include <math.h>

enum { BATCH_BYTES = 16 }; // as in shaders/batch.glsl

struct Canvas {
    Programs *programs;
    GLuint vertices, framebuffer, frame, strip, irradiance;
    size_t strip_bytes;
    bool mapped;
};

// A part of a strip. Its columns are batches.
typedef struct {
    int left, top, columns, rows;
} Patch;

// Nothing is rasterised, but OpenGL draws only with a vertex array and a framebuffer.
static void prepare_for_points(Canvas *canvas) {
    glGenVertexArrays(1, &canvas->vertices);
    glBindVertexArray(canvas->vertices);
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 1);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 1);
    glEnable(GL_RASTERIZER_DISCARD);
}

Canvas *canvas_new(int workers) {
    Canvas *canvas = g_new0(Canvas, 1);
    canvas->programs = programs_new(workers);
    prepare_for_points(canvas);
    glGenBuffers(1, &canvas->frame);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, canvas->frame);
    glGenBuffers(1, &canvas->strip);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, canvas->strip);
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
    glDeleteBuffers(1, &canvas->strip);
    glDeleteBuffers(1, &canvas->frame);
    glDeleteFramebuffers(1, &canvas->framebuffer);
    glDeleteVertexArrays(1, &canvas->vertices);
    g_free(canvas);
}

static int pixel_bytes(const Plan *plan) {
    return plan->variant.floats ? 4 * sizeof(float) : 4;
}

// The batches that hold this many pixels.
static int batches(const Plan *plan, int pixels) {
    return (pixels * pixel_bytes(plan) + BATCH_BYTES - 1) / BATCH_BYTES;
}

// A strip and its texels must stay in the processor's cache for the encoder, yet be worth a draw.
int canvas_strip_rows(const Plan *plan) {
    enum { SAMPLES = 128 * 1024, LANES = 8 };
    int rows = SAMPLES / (plan->width * plan->frame.grid * plan->frame.grid);
    return rows > LANES ? rows - rows % LANES : MAX(rows, 1);
}

static void take_back_rows(Canvas *canvas) {
    if (canvas->mapped)
        glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    canvas->mapped = false;
}

static bool begin_strip(Canvas *canvas, const Plan *plan, int rows, Error *error) {
    take_back_rows(canvas);
    size_t bytes = (size_t)batches(plan, plan->width) * rows * BATCH_BYTES;
    if (bytes <= canvas->strip_bytes)
        return true;
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_READ);
    bool made = gl_check("making room for a picture", error);
    canvas->strip_bytes = made ? bytes : 0;
    return made;
}

static uint8_t *map_rows(Canvas *canvas, Error *error) {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    uint8_t *data = glMapBuffer(GL_SHADER_STORAGE_BUFFER, GL_READ_WRITE);
    canvas->mapped = data;
    return gl_check("drawing", error) ? data : NULL;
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

static bool use_program(Canvas *canvas, const Plan *plan, bool probes, Error *error) {
    Variant variant = plan->variant;
    variant.probes = probes;
    GLuint program = programs_picture(canvas->programs, &variant, error);
    if (program) {
        glUseProgram(program);
        set_properties(program, variant.effect, plan->material);
    }
    return program;
}

// Each point is one batch.
static void draw_patch(const Plan *plan, int first_row, Patch patch) {
    Frame frame = plan->frame;
    frame.first_row = (float)first_row;
    frame.pitch = (float)batches(plan, plan->width);
    frame.corner[0] = (float)patch.left;
    frame.corner[1] = (float)patch.top;
    frame.rows = (float)patch.rows;
    glBufferData(GL_UNIFORM_BUFFER, sizeof frame, &frame, GL_STREAM_DRAW);
    glDrawArrays(GL_POINTS, 0, patch.columns * patch.rows);
}

static bool draw_sky(Canvas *canvas, const Plan *plan, int first_row, int rows, Error *error) {
    if (!use_program(canvas, plan, false, error))
        return false;
    draw_patch(plan, first_row, (Patch){0, 0, batches(plan, plan->width), rows});
    return true;
}

// Their program is costly, so it draws only the rectangle around them.
static bool draw_probes(Canvas *canvas, const Scene *scene, int first_row, int rows, Error *error) {
    const Plan *plan = scene->plan;
    const Frame *frame = &plan->frame;
    float reach = frame->radius + 1;
    int left = batches(plan, MAX(0, (int)(frame->chrome[0] - reach)) + 1) - 1;
    int right = batches(plan, MIN(plan->width, (int)ceilf(frame->matte[0] + reach)));
    int top = MAX(0, (int)(frame->chrome[1] - reach) - first_row);
    int bottom = MIN(rows, (int)ceilf(frame->chrome[1] + reach) - first_row);
    if (top >= bottom)
        return true;
    if (!use_program(canvas, plan, true, error))
        return false;
    glActiveTexture(GL_TEXTURE1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB9_E5, IRRADIANCE_SIZE, IRRADIANCE_SIZE, 0, GL_RGBA,
                 GL_FLOAT, scene->irradiance->light);
    glActiveTexture(GL_TEXTURE0);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT); // so that they land on top of the sky
    draw_patch(plan, first_row, (Patch){left, top, right - left, bottom - top});
    return true;
}

static void remove_padding(uint8_t *data, const Plan *plan, int rows) {
    size_t padded = (size_t)batches(plan, plan->width) * BATCH_BYTES;
    size_t exact = (size_t)plan->width * pixel_bytes(plan);
    for (int row = 1; row < rows && exact < padded; row++)
        memmove(data + row * exact, data + row * padded, exact);
}

void *canvas_draw(Canvas *canvas, const Scene *scene, int first_row, int rows, Error *error) {
    const Plan *plan = scene->plan;
    glBindTexture(GL_TEXTURE_2D_ARRAY, scene->texture);
    bool drawn = begin_strip(canvas, plan, rows, error) &&
                 draw_sky(canvas, plan, first_row, rows, error) &&
                 (!plan->variant.probes || draw_probes(canvas, scene, first_row, rows, error));
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    uint8_t *data = drawn ? map_rows(canvas, error) : NULL;
    if (data)
        remove_padding(data, plan, rows);
    return data;
}

void *canvas_clear(Canvas *canvas, const Plan *plan, int rows, Error *error) {
    uint8_t *data = begin_strip(canvas, plan, rows, error) ? map_rows(canvas, error) : NULL;
    uint8_t bytes[4];
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)lroundf(plan->frame.background[i] * 255);
    const void *pixel = plan->variant.floats ? (const void *)plan->frame.background : bytes;
    for (size_t i = 0, size = pixel_bytes(plan); data && i < (size_t)plan->width * rows; i++)
        memcpy(data + i * size, pixel, size);
    return data;
}

bool canvas_compile(Canvas *canvas, const Variant *variant, Error *error) {
    return programs_picture(canvas->programs, variant, error);
}

void canvas_release_textures(Canvas *canvas) {
    Error ignored; // the next drawing lets go of them too
    GLuint program = programs_release(canvas->programs, &ignored);
    take_back_rows(canvas);
    if (program) {
        glUseProgram(program);
        glDrawArrays(GL_POINTS, 0, 1);
    }
    glFinish();
    gl_check("releasing textures", &ignored);
}
