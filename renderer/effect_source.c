#include "renderer/effect_source.h"

#include <glib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

// One run of a shader draws several pixels, so all but the first would find a global as the last
// one left it.
static bool check_globals(const char *glsl, Error *error) {
    g_autoptr(GRegex) comment =
        g_regex_new("//[^\n]*|/\\*.*?\\*/", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(comment, glsl, -1, 0, " ", 0, NULL);
    // Passes over directives, whatever is in braces or brackets, constants and uniforms.
    g_autoptr(GRegex) initialised =
        g_regex_new("(?:#(?:\\\\\r?\n|[^\n])*+|(\\{(?:[^{}]++|(?1))*\\})|(\\((?:[^()]++|(?2))*\\))"
                    "|\\b(?:const|uniform)\\b[^;]*)(*SKIP)(*FAIL)|(\\w+)\\s*(?:\\[[^]]*\\]\\s*)?=",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(initialised, code, 0, &match))
        return true;
    g_autofree char *name = g_match_info_fetch(match, 3);
    return fail(error, ERROR_INTERNAL, NULL,
                "the global %s would keep its changes from pixel to pixel: make it const, or give "
                "it its first value inside shade()",
                name);
}

static bool declares_uniform(const char *glsl, const char *name) {
    g_autofree char *declaration = g_strdup_printf("^\\s*uniform\\s[^;]*\\b%s\\b", name);
    return g_regex_match_simple(declaration, glsl, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

char *effect_source(const char *glsl, const Property *properties, int count, Error *error) {
    static const char *const types[] = {"float", "vec2", "vec3", "vec4"};
    if (g_str_has_prefix(glsl, BYTE_ORDER_MARK))
        glsl += strlen(BYTE_ORDER_MARK);
    if (!check_globals(glsl, error))
        return NULL;
    GString *source = g_string_new("vec4 sky(vec3 direction);\n");
    for (const Property *property = properties; property < properties + count; property++)
        if (!declares_uniform(glsl, property->name))
            g_string_append_printf(source, "uniform %s %s;\n", types[property->count - 1],
                                   property->name);
    g_string_append_printf(source, "#line 1\n%s\n", glsl);
    return g_string_free(source, false);
}
