// Materials as people and engines write them.
#include <math.h>

#include "sky/material_fields.h"
#include "tests/support/check.h"

static Material parse(const char *text) {
    Material material;
    Error error;
    check(material_parse(bytes_of_text(text), &material, &error), "%s: %s", text, error.detail);
    return material;
}

static void check_printed(const char *text, const char *expected) {
    Material material = parse(text);
    g_autoptr(cJSON) json = material_to_json(&material);
    g_autofree char *printed = json_print(json);
    assert_string_equal(printed, expected);
}

static void an_empty_material_is_neutral(void **state) {
    (void)state;
    check_printed("{}", "{\"tint\":[0.5,0.5,0.5],\"exposure\":1,\"rotation\":0}");
}

static void every_spelling_gives_one_material(void **state) {
    (void)state;
    const char *const spellings[] = {
        "{\"tint\": [0.2, 0.4, 0.6], \"exposure\": 1.5}",
        "{\"tint\": [0.2, 0.4, 0.6, 255], \"exposure\": \"1.5\", \"rotation\": null}",
        "{\"tint\": {\"b\": 0.6, \"G\": 0.4, \"r\": 0.2}, \"exposure\": 15e-1}",
        "{\"tint\": {\"r\": 0.2, \"g\": 0.4, \"b\": 0.6, \"a\": 1}, \"exposure\": \" 1.5 \"}",
        "\xEF\xBB\xBF{\r\n\"Tint\": \"#336699\",\r\n\"EXPOSURE\": 1.5\r\n}\r\n",
        "{\"_TintColor\": [\"0.2\", 0.4, 0.6, 1], \"_Exposure\": [1.5]}",
        ("{\"shaderProperties\": [{\"key\": \"_TintColor\", \"type\": \"Vector4\", \"default\": "
         "[0.2, 0.4, 0.6, 1]}, {\"key\": \"_Exposure\", \"default\": [1.5]}], \"textures\": [], "
         "\"defaultRenderQueue\": 2499, \"passes\": [{}]}"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        check_printed(spellings[i], "{\"tint\":[0.2,0.4,0.6],\"exposure\":1.5,\"rotation\":0}");
}

static void engine_rotation_is_radians_unless_unitys(void **state) {
    (void)state;
    assert_true(fabs(parse("{\"_Rotation\": 1.5707963}").rotation - 90) < 1e-5);
    assert_true(fabs(parse("{\"_Rotation\": 6.2832}").rotation - 360) < 1e-2);
    assert_true(parse("{\"_Rotation\": 90, \"_Tint\": \"808080\"}").rotation == 90);
    assert_true(parse("{\"rotation\": 3, \"_Exposure\": 1}").rotation == 3);
}

static void the_other_keys_survive_a_round_trip(void **state) {
    (void)state;
    const char *whole =
        "{\"tint\":[0.5,0.5,0.5],\"exposure\":\"auto\",\"rotation\":0,"
        "\"orientation\":[1,2,3,4],\"filter\":\"nearest\",\"color_space\":\"linear\","
        "\"tonemap\":\"agx\",\"effect\":\"fog\",\"properties\":{\"_Height\":[0.25]}}";
    check_printed(whole, whole);
    Material named = parse("{\"orientation\": {\"w\": 4, \"x\": 1, \"y\": 2, \"z\": 3}}");
    assert_memory_equal(named.orientation, ((double[]){1, 2, 3, 4}), sizeof named.orientation);
}

static void bad_materials_name_the_cause(void **state) {
    (void)state;
    const struct {
        const char *text, *field, *words;
    } cases[] = {
        {" \n", "material", "empty"},
        {"{\"exposure\": 1,}", "material", "trailing commas"},
        {"{\n  \"exposure\": 1,\n  oops}", "material", "line 3"},
        {"{} {}", "material", "line 1, column 4"},
        {"\xFF\xFE{", "material", "UTF-8"},
        {"{\"exposure\\u0000x\": 1}", "material", "broken"},
        {"[1]", "material", "JSON object"},
        {"{\"exposur\": 1}", "exposur", "nearest is \"exposure\""},
        {"{\"_TintColour\": 1}", "_TintColour", "nearest is \"_TintColor\""},
        {"{\"exposure\": 1, \"exposure\": 2}", "exposure", "twice"},
        {"{\"exposure\": 1, \"_Exposure\": 2}", "_Exposure", "second time"},
        {"{\"exposure\": -1}", "exposure", "from 0"},
        {"{\"exposure\": 1e999}", "exposure", "infinity"},
        {"{\"exposure\": \"1,5\"}", "exposure", "a number"},
        {"{\"exposure\": \"nan\"}", "exposure", "a number"},
        {"{\"exposure\": true}", "exposure", "a number"},
        {"{\"tint\": [255, 128, 0]}", "tint", "not 255"},
        {"{\"tint\": [1, 1]}", "tint", "3 or 4 numbers"},
        {"{\"tint\": {\"r\": 1, \"g\": 1, \"b\": 1, \"x\": 1}}", "tint", "a colour"},
        {"{\"orientation\": [0, 0, 0, 0]}", "orientation", "all zeros"},
        {"{\"orientation\": {\"x\": 0, \"y\": 1, \"z\": 0}}", "orientation", "4 numbers"},
        {"{\"_Rotation\": 90}", "_Rotation", "radians"},
        {"{\"filter\": \"cubic\"}", "filter", "linear, nearest"},
        {"{\"properties\": {\"_A\": [1, 2, 3, 4, 5]}}", "_A", "1 to 4 numbers"},
        {"{\"properties\": {\"_A\": 1, \"_a\": 2}}", "_a", "twice"},
        {"{\"tint\": [1, \"0,5\", 1]}", "tint", "a colour"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Material material;
        Error error;
        check_refused(material_parse(bytes_of_text(cases[i].text), &material, &error), error,
                      ERROR_BAD_MATERIAL, cases[i].words);
        assert_string_equal(error.field, cases[i].field);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_material_is_neutral),
        cmocka_unit_test(every_spelling_gives_one_material),
        cmocka_unit_test(engine_rotation_is_radians_unless_unitys),
        cmocka_unit_test(the_other_keys_survive_a_round_trip),
        cmocka_unit_test(bad_materials_name_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
