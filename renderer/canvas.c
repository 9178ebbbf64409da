#include "renderer/canvas.h"

#include <math.h>

enum {
    FRAGMENT_BYTES = 16,
    // llvmpipe works in tiles of this many rows, and a strip stays in the processor's cache for
    // the encoder.
    TILE_ROWS = 64,
    STRIP_SAMPLES = 128 * 1024,
    LEAST_ROWS = 4,
};

struct Canvas {
    Programs *programs;
    GLuint vertices, framebuffer, target, irradiance;
    int target_width, target_height; // in fragments
    Buffer rows;
};

Canvas *canvas_new(void) {
    Canvas *canvas = g_new0(Canvas, 1);
    canvas->programs = programs_new();
    glGenVertexArrays(1, &canvas->vertices);
    glBindVertexArray(canvas->vertices);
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

int canvas_strip_rows(const Plan *plan) {
    int rows = STRIP_SAMPLES / (plan->width * plan->grid * plan->grid);
    return MAX(LEAST_ROWS, rows - rows % (rows > TILE_ROWS ? TILE_ROWS : LEAST_ROWS));
}

static bool fit_target(Canvas *canvas, int width, int height, Error *error) {
    if (width == canvas->target_width && height <= canvas->target_height)
        return true;
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32UI, width, height);
    bool made = gl_check("making room for a picture", error);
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

// Gives the program, in use and with its uniforms set, or 0.
static GLuint use_program(Canvas *canvas, const Plan *plan, const Variant *variant, int first_row,
                          Error *error) {
    GLuint program = programs_picture(canvas->programs, variant, error);
    if (!program)
        return 0;
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "u_texel"), 1 / (float)cubemap_width(plan->shape),
                1 / (float)cubemap_height(plan->shape));
    glUniform1i(glGetUniformLocation(program, "u_face_size"), plan->shape.face_size);
    glUniform1i(glGetUniformLocation(program, "u_level"),
                variant->blended ? plan->shape.levels - 1 : plan->level);
    glUniform1f(glGetUniformLocation(program, "u_sharpness"), plan->sharpness);
    glUniform3fv(glGetUniformLocation(program, "u_gain"), 1, plan->gain);
    glUniformMatrix3fv(glGetUniformLocation(program, "u_to_sky"), 1, false, *plan->to_sky);
    glUniform1f(glGetUniformLocation(program, "u_spacing"), plan->spacing);
    glUniform4fv(glGetUniformLocation(program, "u_background"), 1, plan->background);
    glUniform1f(glGetUniformLocation(program, "u_first_row"), (float)first_row);
    glUniform2fv(glGetUniformLocation(program, "u_scale"), 1, plan->scale);
    glUniform2fv(glGetUniformLocation(program, "u_offset"), 1, plan->offset);
    glUniform1i(glGetUniformLocation(program, "u_grid"), plan->grid);
    set_properties(program, variant->effect, plan->material);
    return program;
}

static bool draw_sky(Canvas *canvas, const Plan *plan, int first_row, int rows, Error *error) {
    Variant variant = plan->variant;
    variant.probes = false;
    if (!use_program(canvas, plan, &variant, first_row, error))
        return false;
    glViewport(0, 0, fragments(plan, plan->width), rows);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

// Their program is costly, so it draws only the rectangle around them.
static bool draw_probes(Canvas *canvas, const Scene *scene, int first_row, int rows, Error *error) {
    const Plan *plan = scene->plan;
    ProbeLayout layout = probes_layout(plan->width, plan->height);
    float reach = layout.radius + 1;
    int left = fragments(plan, MAX(0, (int)(layout.chrome[0] - reach)) + 1) - 1;
    int right = fragments(plan, (int)ceilf(layout.matte[0] + reach));
    int top = MAX(0, (int)(layout.chrome[1] - reach) - first_row);
    int bottom = MIN(rows, (int)ceilf(layout.chrome[1] + reach) - first_row);
    if (top >= bottom)
        return true;
    GLuint program = use_program(canvas, plan, &plan->variant, first_row, error);
    if (!program)
        return false;
    glActiveTexture(GL_TEXTURE1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, IRRADIANCE_SIZE, IRRADIANCE_SIZE, 0, GL_RGBA,
                 GL_FLOAT, scene->irradiance->light);
    glActiveTexture(GL_TEXTURE0);
    glUniform1i(glGetUniformLocation(program, "u_irradiance"), 1);
    glUniformMatrix3fv(glGetUniformLocation(program, "u_camera"), 1, false, *plan->camera);
    glUniform2fv(glGetUniformLocation(program, "u_chrome"), 1, layout.chrome);
    glUniform2fv(glGetUniformLocation(program, "u_matte"), 1, layout.matte);
    glUniform1f(glGetUniformLocation(program, "u_radius"), layout.radius);
    glViewport(left, top, right - left, bottom - top);
    glDrawArrays(GL_TRIANGLES, 0, 3);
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
    bool drawn = draw_sky(canvas, plan, first_row, rows, error) &&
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
        bytes[i] = (uint8_t)lroundf(plan->background[i % 4] * 255);
    GLuint fragment[4];
    memcpy(fragment, plan->variant.floats ? (const void *)plan->background : bytes,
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
        glViewport(0, 0, 1, 1);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glFinish();
    gl_check("releasing textures", &ignored);
}
