#include "renderer/programs.h"

#include <malloc.h>

#include "base/assets.h"
#include "sky/material_fields.h"

// Visitors choose the variants, which are thousands and take up to 9 MB each, so the contexts
// divide a number of them. Each needs a few, though: a picture with probes alone uses three.
enum { PROGRAMS_IN_ALL = 20, LEAST_PROGRAMS = 6 };

enum { MOST_SHADERS = 2 };

static const char PREAMBLE[] = "#version 430 core\n#extension GL_ARB_gpu_shader_int64 : require\n";

// Each file comes after those that it uses.
static const char *const release_files[] = {"shaders/release.vert", NULL};
static const char *const picture_files[] = {
    "shaders/frame.glsl",    "shaders/batch.glsl",   "shaders/srgb.glsl",
    "shaders/cubemap.glsl",  "shaders/effect.glsl",  "shaders/tonemap.glsl",
    "shaders/material.glsl", "shaders/ball.glsl",    "shaders/projections.glsl",
    "shaders/probes.glsl",   "shaders/picture.vert", NULL,
};

static const char *const projection_names[] = {
    [PROJECTION_PERSPECTIVE] = "perspective", [PROJECTION_ORTHO] = "perspective",
    [PROJECTION_EQUIRECT] = "equirect",       [PROJECTION_CROSS] = "cross",
    [PROJECTION_PLANET] = "planet",           [PROJECTION_BALL] = "ball",
};

static const char *const tonemap_names[] = {
    [TONEMAP_NEUTRAL] = "neutral",
    [TONEMAP_ACES] = "aces",
    [TONEMAP_AGX] = "agx",
    [TONEMAP_NONE] = "none",
};

typedef struct {
    GLuint name;
    const Effect *effect;
    char *defines;
} Program;

struct Programs {
    GQueue pictures; // most recently used first
    unsigned most_pictures;
    GLuint release;
};

static void program_free(void *data) {
    Program *program = data;
    glDeleteProgram(program->name);
    g_free(program->defines);
    g_free(program);
}

Programs *programs_new(int contexts) {
    Programs *programs = g_new0(Programs, 1);
    programs->most_pictures = MAX(PROGRAMS_IN_ALL / contexts, LEAST_PROGRAMS);
    return programs;
}

void programs_free(Programs *programs) {
    g_queue_clear_full(&programs->pictures, program_free);
    glDeleteProgram(programs->release);
    g_free(programs);
}

// Compiles `text` followed by the files, and attaches the result.
static bool attach(GLuint program, const char *text, const char *const *files, Error *error) {
    g_autoptr(GString) source = g_string_new(PREAMBLE);
    g_string_append(source, text);
    for (; files && *files; files++)
        g_string_append(source, asset_find(*files)->text);
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, (const char *[]){source->str}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    GLint compiled = false;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char message[sizeof error->detail] = "";
    glGetShaderInfoLog(shader, sizeof message, NULL, message);
    glDeleteShader(shader);
    return compiled || fail(error, ERROR_INTERNAL, NULL, "%s", g_strchomp(message));
}

static bool link_program(GLuint program, Error *error) {
    glLinkProgram(program);
    // Detached shaders are freed, with their source and syntax trees.
    GLuint shaders[MOST_SHADERS];
    GLsizei count = 0;
    glGetAttachedShaders(program, MOST_SHADERS, &count, shaders);
    while (count > 0)
        glDetachShader(program, shaders[--count]);

    GLint linked = false;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    char message[sizeof error->detail] = "";
    glGetProgramInfoLog(program, sizeof message, NULL, message);
    return linked || fail(error, ERROR_INTERNAL, NULL, "%s", g_strchomp(message));
}

// Any other uniform would never be set, or would fail each drawing.
static bool check_uniforms(GLuint program, const Effect *effect, Error *error) {
    static const GLenum types[] = {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4};
    GLint count = 0, length;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (int i = 0; i < count; i++) {
        char name[2 * MAX_NAME_BYTES];
        GLenum type;
        glGetActiveUniform(program, i, sizeof name, NULL, &length, &type, name);
        const Property *property = property_find(effect->properties, effect->property_count, name);
        bool matches =
            property && g_str_equal(property->name, name) && types[property->count - 1] == type;
        if (!matches && !g_str_has_prefix(name, "skyboxd_"))
            return fail(error, ERROR_INTERNAL, NULL,
                        "Effect.json has no property with the name and type of the uniform %s",
                        name);
    }
    return true;
}

// An effect is compiled apart, so that it sees none of our macros and its errors have its own
// lines.
static GLuint build(const char *defines, const char *const *files, const Effect *effect,
                    Error *error) {
    GLuint program = glCreateProgram();
    if (attach(program, defines, files, error) &&
        (!effect || attach(program, effect->source, NULL, error)) && link_program(program, error) &&
        (!effect || check_uniforms(program, effect, error)))
        return program;
    glDeleteProgram(program);
    return 0;
}

static char *write_defines(const Variant *variant) {
    Projection projection = variant->projection;
    const struct {
        const char *name;
        bool on;
    } switches[] = {
        {"HDR", variant->hdr},
        {"LINEAR_SPACE", variant->linear_space},
        {"BLENDED", variant->blended},
        {"SHARPENED", variant->sharpened},
        {"SUPERSAMPLED", variant->supersampled},
        {"PROBES", variant->probes},
        {"FLOATS", variant->floats},
        {"OUTLINED", projection == PROJECTION_CROSS || projection == PROJECTION_BALL},
    };
    GString *defines = g_string_new(NULL);
    g_string_printf(defines, "#define PROJECT project_%s\n#define TONEMAP tonemap_%s\n",
                    projection_names[projection], tonemap_names[variant->tonemap]);
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        g_string_append_printf(defines, "#define %s %d\n", switches[i].name, switches[i].on);
    return g_string_free(defines, false);
}

static GLuint build_picture(const Program *wanted, Error *error) {
    GLuint name = build(wanted->defines, picture_files, wanted->effect, error);
    if (!name)
        error_set(error, ERROR_INTERNAL, NULL, "the effect %s does not compile: %s",
                  wanted->effect->name, error->detail);
    return name;
}

static int compare_programs(const void *first, const void *second) {
    const Program *a = first, *b = second;
    return a->effect != b->effect || strcmp(a->defines, b->defines) != 0;
}

GLuint programs_picture(Programs *programs, const Variant *variant, Error *error) {
    g_autofree char *defines = write_defines(variant);
    Program wanted = {.effect = variant->effect, .defines = defines};
    GList *found = g_queue_find_custom(&programs->pictures, &wanted, compare_programs);
    if (found) {
        g_queue_unlink(&programs->pictures, found);
        g_queue_push_head_link(&programs->pictures, found);
        return ((Program *)found->data)->name;
    }
    if (!(wanted.name = build_picture(&wanted, error)))
        return 0;
    wanted.defines = g_steal_pointer(&defines);
    g_queue_push_head(&programs->pictures, g_memdup2(&wanted, sizeof wanted));
    if (programs->pictures.length > programs->most_pictures)
        program_free(g_queue_pop_tail(&programs->pictures));
    malloc_trim(0); // compiling leaves megabytes of holes in the heap
    return wanted.name;
}

GLuint programs_release(Programs *programs, Error *error) {
    if (!programs->release)
        programs->release = build("", release_files, NULL, error);
    return programs->release;
}
