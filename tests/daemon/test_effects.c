// Effects: those in the binary, and an operator's.
#include <math.h>
#include <signal.h>

#include "tests/support/folders.h"
#include "tests/support/scenes.h"

static const Scene scene = {96, 96, .yaw = 60, .pitch = 5, .rotation = 45};

static char *effects;

static int setup(void **state) {
    effects = folder_make();
    folder_write(
        effects, "mirror/Effect.json",
        "{\"shaderProperties\": ["
        "{\"key\": \"_Flip\", \"type\": \"Vector3\", \"default\": [1, -1, 1]},"
        "{\"key\": \"frame\", \"type\": \"Float\", \"Default\": \"1\"}],"
        "\"textures\": [], \"passes\": [{\"vs\": \"unused\", \"ps\": \"./mirror.glsl\"}]}");
    folder_write(effects, "mirror/mirror.glsl",
                 "\xEF\xBB\xBFuniform vec3 _Flip;\r\n"
                 "vec4 shade(vec3 direction) { return sky(3.0 * direction * _Flip) * frame; }");
    folder_write(effects, "compass/Effect.json", "{\"passes\": [{\"ps\": \"a.glsl\"}]}");
    folder_write(effects, "compass/a.glsl",
                 "#define HALF(x) \\\n  x *= 0.5 // caf\xE9 = 1\n"
                 "const float BATCH = 0.5; /* a = 1 */ vec3 current_value;\n"
                 "vec3 cover(const vec3 v) { current_value = v; HALF(current_value);\n"
                 "    return current_value + BATCH; }\n"
                 "vec4 shade(vec3 direction) { return vec4(cover(direction), 0.0); }");
    folder_write(effects, "README.txt", "Not an effect.");
    *state = daemon_start("--effects", effects, NULL);
    upload_sky(*state, "smooth", smooth_sky, SMOOTH_FACE_SIZE, NULL);
    return 0;
}

static int teardown(void **state) {
    folder_remove(effects);
    return daemon_teardown(state);
}

static void check_effect(void **state, const Scene *view, const char *query,
                         SkyFunction *expected) {
    g_autofree char *more = g_strconcat("id=smooth&", query, NULL);
    check_alike(render_scene(*state, view, more), reference_picture(expected, view, 1), SMOOTH_PSNR,
                query);
}

static void direction_as_colour(const double direction[3], double rgb[3]) {
    for (int axis = 0; axis < 3; axis++)
        rgb[axis] = direction[axis] * 0.5 + 0.5;
}

static void an_effect_gets_unit_directions_and_is_tinted(void **state) {
    Scene tinted = {96, 96, .yaw = 60, .rotation = 45, .tint = {0.3, 0.5, 0.7}, .exposure = 0.9};
    check_effect(state, &tinted, "effect=compass", direction_as_colour);
}

static void upside_down(const double direction[3], double rgb[3]) {
    smooth_sky((double[]){direction[0], -direction[1], direction[2]}, rgb);
}

static void an_effect_may_look_anywhere_in_either_colour_space(void **state) {
    check_effect(state, &scene, "effect=mirror", upside_down);
    check_effect(state, &(Scene){128, 128, .projection = "planet", .linear = true}, "effect=mirror",
                 upside_down);
}

static void properties_hold_for_one_picture_only(void **state) {
    check_effect(state, &scene, "effect=mirror&property._Flip=1,1,1", smooth_sky);
    check_effect(state, &scene, "effect=mirror", upside_down);
}

static void red_fog(const double direction[3], double rgb[3]) {
    double fog = 0.8 * exp(-pow(fmax(direction[1], 0) / 0.3, 2));
    smooth_sky(direction, rgb);
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] += fog * ((channel == 0) - rgb[channel]);
}

static void grey_gradient(const double direction[3], double rgb[3]) {
    double glow = pow(1 - fabs(direction[1]), 2);
    rgb[0] = rgb[1] = rgb[2] = glow + (1 - glow) * (direction[1] > 0 ? 0.5 : 0);
}

static void the_examples_do_what_their_page_says(void **state) {
    check_effect(state, &scene,
                 "effect=fog&property.color=1,0,0&property.height=0.3&property.density=0.8",
                 red_fog);
    check_effect(state, &scene,
                 "effect=gradient&property.zenith=0.5,0.5,0.5&property.horizon=1,1,1&"
                 "property.ground=0,0,0&property.falloff=2",
                 grey_gradient);
}

static void a_query_overrides_a_stored_property_in_any_letter_case(void **state) {
    upload_sky(*state, "misty", smooth_sky, SMOOTH_FACE_SIZE,
               "{\"effect\": \"fog\", \"properties\": {\"Height\": 0.9, \"color\": null}}");
    check_same_picture(
        http_get(*state, "/render?id=misty&width=32&property.height=0.1"),
        http_get(*state, "/render?id=smooth&width=32&effect=fog&property.height=0.1"));
}

static void they_are_listed_by_name_with_their_properties(void **state) {
    g_auto(Response) response = http_get(*state, "/effects");
    const cJSON *list =
        cJSON_IsArray(response.json) ? response.json : json_get(response.json, "effects");
    const char *const names[] = {"compass", "fog", "gradient", "mirror", "skybox"};
    assert_int_equal(cJSON_GetArraySize(list), G_N_ELEMENTS(names));
    for (int i = 0; i < (int)G_N_ELEMENTS(names); i++)
        assert_string_equal(json_get_text(cJSON_GetArrayItem(list, i), "name"), names[i]);
    g_autofree char *mirror = json_print(cJSON_GetArrayItem(list, 3));
    check_contains(mirror, "{\"name\":\"_Flip\",\"type\":\"Vector3\",\"default\":[1,-1,1]}");
}

static void wrong_names_and_lengths_are_refused(void **state) {
    check_problem(http_get(*state, "/render?effect=haze"), 400, "bad_parameter", "effect",
                  "fog, gradient");
    check_problem(http_get(*state, "/render?effect=fog&property.colour=1,0,0"), 400,
                  "bad_parameter", "property.colour", "color, height, density");
    check_problem(http_get(*state, "/render?effect=fog&property.color=1,0"), 400, "bad_parameter",
                  "property.color", "takes 3 numbers, not 2");
}

static void a_sky_whose_effect_is_gone_falls_back_and_says_so(void **state) {
    upload_sky(*state, "orphan", smooth_sky, SMOOTH_FACE_SIZE,
               "{\"effect\": \"mirror\", \"properties\": {\"frame\": 2}}");
    daemon_signal(*state, SIGTERM);
    folder_remove(g_build_filename(effects, "mirror", NULL));
    daemon_restart(*state);

    Response fallen = http_get(*state, "/render?id=orphan&width=32");
    check_contains(fallen.headers, "Skybox-Corrections: the effect mirror is no longer installed");
    check_same_picture(fallen, http_get(*state, "/render?id=smooth&width=32"));
    Response chosen = http_get(*state, "/render?id=orphan&width=32&effect=fog");
    check_header(&chosen, "Skybox-Corrections", NULL);
    check_same_picture(chosen, http_get(*state, "/render?id=smooth&width=32&effect=fog"));
    check_problem(http_get(*state, "/render?id=orphan&effect=mirror"), 400, "bad_parameter",
                  "effect", "mirror");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_effect_gets_unit_directions_and_is_tinted),
        cmocka_unit_test(an_effect_may_look_anywhere_in_either_colour_space),
        cmocka_unit_test(properties_hold_for_one_picture_only),
        cmocka_unit_test(the_examples_do_what_their_page_says),
        cmocka_unit_test(a_query_overrides_a_stored_property_in_any_letter_case),
        cmocka_unit_test(they_are_listed_by_name_with_their_properties),
        cmocka_unit_test(wrong_names_and_lengths_are_refused),
        cmocka_unit_test(a_sky_whose_effect_is_gone_falls_back_and_says_so),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
