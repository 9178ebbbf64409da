// Arrangements and findings as a record keeps them, damaged ones too.
#include "tests/support/assembling.h"

static void run_cross(Trial *trial) {
    g_auto(Faces) faces = faces_of_sky(smooth_sky, 16);
    picture_fill(&faces.of[FACE_DOWN], 0, 0, 0);
    g_auto(Picture) cross = picture_of_cells(&faces, ".u../LFRB/.D..");
    trial_add(trial, "", "cross.png", picture_to_png(&cross));
    check_ok(trial_run(trial), trial->error);
}

static cJSON *with_replaced(const cJSON *json, const char *old, const char *new) {
    g_autofree char *printed = json_print(json);
    g_autoptr(GString) text = g_string_new(printed);
    check(g_string_replace(text, old, new, 1) == 1, "%s lacks %s", printed, old);
    return cJSON_Parse(text->str);
}

static void values_that_are_never_written_are_not_read(void **state) {
    (void)state;
    const char *changes[][2] = {{"hcross", "auto"},
                                {"\"face_size\":16", "\"face_size\":0"},
                                {"\"hdr\":false", "\"hdr\":0"},
                                {"\"file\":0", "\"file\":1"},
                                {"\"file\":0", "\"file\":-1"},
                                {"\"turn\":180", "\"turn\":45"},
                                {"\"x\":0", "\"x\":-1"},
                                {"\"back\"", "\"rear\""}};
    g_auto(Trial) trial = {0};
    run_cross(&trial);
    g_autoptr(cJSON) json = arrangement_to_json(&trial.arrangement);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(cJSON) changed = with_replaced(json, changes[i][0], changes[i][1]);
        Arrangement read;
        check(!arrangement_from_json(changed, 1, &read), "%s was read", changes[i][1]);
    }
}

static void an_arrangement_must_fit_its_files(void **state) {
    (void)state;
    const char *changes[][2] = {{"\"x\":48", "\"x\":49"},
                                {"\"y\":32", "\"y\":33"},
                                {"\"face_size\":16", "\"face_size\":17"},
                                {"\"hdr\":false", "\"hdr\":true"},
                                {"hcross", "faces"},
                                {"hcross", "equirect"}};
    g_auto(Trial) trial = {0};
    run_cross(&trial);
    g_autoptr(cJSON) json = arrangement_to_json(&trial.arrangement);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(cJSON) changed = with_replaced(json, changes[i][0], changes[i][1]);
        Arrangement decided;
        assert_true(arrangement_from_json(changed, 1, &decided));
        SkySource source = {trial.files, 1, .decided = &decided};
        SkyPlan plan;
        Error error;
        check_refused(sky_plan(&source, &plan, &error), error, ERROR_INTERNAL, "does not fit");
    }
}

static void findings_come_back_from_json(void **state) {
    (void)state;
    g_auto(Trial) trial = {0};
    run_cross(&trial);
    g_autoptr(cJSON) json = cJSON_CreateObject();
    findings_add_to_json(&trial.findings, json);
    Findings read;
    assert_true(findings_from_json(json, &read));
    assert_int_equal(read.correction_count, 1);
    assert_string_equal(read.corrections[0], "turned the up face 180 degrees");
    assert_int_equal(read.broken_seam_count, 4);
    assert_int_equal(read.broken_seams[3].between[0], FACE_DOWN);
    assert_int_equal(read.broken_seams[3].between[1], FACE_LEFT);
    assert_float_equal(read.broken_seams[3].error, trial.findings.broken_seams[3].error, 0.051);
    g_autoptr(cJSON) changed = with_replaced(json, "\"left\"", "\"port\"");
    assert_false(findings_from_json(changed, &read));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_that_are_never_written_are_not_read),
        cmocka_unit_test(an_arrangement_must_fit_its_files),
        cmocka_unit_test(findings_come_back_from_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
