// An operator's effect that is wrong stops the start, and says why.
#include "renderer/renderer.h"
#include "tests/support/check.h"
#include "tests/support/folders.h"

#define WITH_PROPERTIES(list)                                                                      \
    "{\"shaderProperties\": [" list "], \"passes\": [{\"ps\": \"a.glsl\"}]}"

static const char SOUND_JSON[] = WITH_PROPERTIES("");
static const char SOUND_GLSL[] = "vec4 shade(vec3 direction) { return vec4(1.0); }";

static void check_start_stopped(const char *json, const char *glsl, const char *words) {
    char *folder = folder_make();
    folder_write(folder, "haze/Effect.json", json);
    if (glsl)
        folder_write(folder, "haze/a.glsl", glsl);
    Error error;
    RendererOptions options = {.workers = 1, .cache_bytes = MIB, .effects = folder};
    check_refused(renderer_open(&options, &error), error, ERROR_INTERNAL, words);
    check_contains(error.detail, "haze");
    folder_remove(folder);
}

static void the_compiler_names_the_line_and_the_fault(G_GNUC_UNUSED void **state) {
    const char *glsl = "vec4 shade(vec3 direction) {\n\n    return colur;\n}";
    check_start_stopped(WITH_PROPERTIES("{\"key\": \"color\", \"type\": \"Vector4\"}"), glsl,
                        "0:3");
    check_start_stopped(SOUND_JSON, glsl, "colur");
    check_start_stopped(SOUND_JSON, "vec4 paint(vec3 d) { return sky(d); }", "shade");
    check_start_stopped(SOUND_JSON, "vec4 shade(vec3 d) { if (d.y < 0.0) discard; return sky(d); }",
                        "discard");
}

static void a_uniform_that_no_property_sets_is_refused(G_GNUC_UNUSED void **state) {
    const char *with_k = WITH_PROPERTIES("{\"key\": \"k\", \"type\": \"Float\"}");
    check_start_stopped(with_k, "uniform int k; vec4 shade(vec3 d) { return vec4(k); }",
                        "uniform k");
    check_start_stopped(with_k, "uniform float K; vec4 shade(vec3 d) { return vec4(K); }",
                        "uniform K");
    check_start_stopped(
        SOUND_JSON, "uniform sampler2D noise; vec4 shade(vec3 d) { return texture(noise, d.xy); }",
        "uniform noise");
}

static void a_global_that_would_carry_over_is_refused(G_GNUC_UNUSED void **state) {
    check_start_stopped(SOUND_JSON,
                        "const float a = 1.0; // {\nuint seed = 1u;\n"
                        "vec4 shade(vec3 d) { return vec4(seed++); }",
                        "global seed");
    check_start_stopped(SOUND_JSON,
                        "vec4 shade(vec3 d) { return vec4(0); } float x, sums[1] = {0.0};",
                        "global sums");
}

static void a_wrong_manifest_is_explained(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"{\n\"passes\": ]", "line 2"},
        {"{\"passes\": []}", "passes[0].ps"},
        {WITH_PROPERTIES("{\"key\": \"a;\", \"type\": \"Float\"}"), "GLSL name"},
        {WITH_PROPERTIES("{\"key\": \"a\", \"type\": \"Matrix4\"}"), "Vector4"},
        {WITH_PROPERTIES("{\"key\": \"a\", \"type\": \"Vector2\", \"default\": [1]}"), "2 numbers"},
        {WITH_PROPERTIES("{\"key\": \"a\", \"type\": \"Float\"}, {\"key\": \"A\"}"), "twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_start_stopped(cases[i][0], SOUND_GLSL, cases[i][1]);
    check_start_stopped(SOUND_JSON, NULL, "a.glsl");
}

static char *fingerprint_with(const char *glsl, size_t cache_bytes) {
    char *folder = folder_make();
    folder_write(folder, "haze/Effect.json", SOUND_JSON);
    folder_write(folder, "haze/a.glsl", glsl);
    Error error;
    RendererOptions options = {.workers = 1, .cache_bytes = cache_bytes, .effects = folder};
    Renderer *renderer = renderer_open(&options, &error);
    check_ok(renderer, error);
    char *fingerprint = g_strdup(renderer_fingerprint(renderer));
    renderer_close(renderer);
    folder_remove(folder);
    return fingerprint;
}

static void the_fingerprint_follows_the_shaders_and_the_budget(G_GNUC_UNUSED void **state) {
    g_autofree char *first = fingerprint_with(SOUND_GLSL, MIB);
    g_autofree char *again = fingerprint_with(SOUND_GLSL, MIB);
    g_autofree char *edited = fingerprint_with("vec4 shade(vec3 d) { return sky(-d); }", MIB);
    g_autofree char *larger = fingerprint_with(SOUND_GLSL, 2 * MIB);
    assert_string_equal(first, again);
    assert_string_not_equal(first, edited);
    assert_string_not_equal(first, larger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_compiler_names_the_line_and_the_fault),
        cmocka_unit_test(a_uniform_that_no_property_sets_is_refused),
        cmocka_unit_test(a_global_that_would_carry_over_is_refused),
        cmocka_unit_test(a_wrong_manifest_is_explained),
        cmocka_unit_test(the_fingerprint_follows_the_shaders_and_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
