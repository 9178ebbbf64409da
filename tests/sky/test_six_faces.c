// Which file is which face, what is refused, and what repair mends.
#include <math.h>

#include "tests/support/assembling.h"
#include "tests/support/formats.h"

enum { SIZE = 32 };

static void fields_come_before_file_names(void **state) {
    (void)state;
    const char *fields[] = {"PX", "negx", "Top", "bottom", "front", "nz"};
    const char *misleading[] = {"up.png", "up.png", "back.png", "", "a_ft.png", "0.png"};
    g_auto(Faces) faces = faces_of_sky(smooth_sky, 33);
    g_auto(Trial) trial = {.options.arrange = ARRANGE_NAMES};
    for (int face = FACE_COUNT - 1; face >= 0; face--)
        trial_add(&trial, fields[face], misleading[face], picture_to_png(&faces.of[face]));
    check_assembles_to(&trial, &faces, INFINITY);
    assert_int_equal(trial.arrangement.faces[FACE_RIGHT].file, 5);
}

static void names_alone_place_each_convention(void **state) {
    (void)state;
    const char *namings[] = {
        "posx negx posy negy posz negz",
        "sky_rt sky_lf sky_up sky_dn sky_fr sky_bk",
        "r l u d f b",
        "X -X Y -Y Z -Z",
        "sky_x sky_nx sky_y sky_ny sky_z sky_nz",
        "east west top bottom north south",
        "panorama_1 panorama_3 panorama_4 panorama_5 panorama_0 panorama_2",
        "0 1 2 3 4 5",
        "a/0001 a/0002 a/0003 a/0004 a/0005 a/0006",
    };
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    for (size_t i = 0; i < G_N_ELEMENTS(namings); i++) {
        g_auto(Trial) trial = {.options.arrange = ARRANGE_NAMES};
        trial_add_faces(&trial, &faces, namings[i]);
        check_assembles_to(&trial, &faces, INFINITY);
    }
}

static void unnamed_sides_between_named_caps_go_in_order(void **state) {
    (void)state;
    const char *namings[] = {"side2 side4 top bottom side1 side3",
                             "a_090 a_270 a_up a_dn a_000 a_180", "4 2 up down 1 3"};
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    for (size_t i = 0; i < G_N_ELEMENTS(namings); i++) {
        g_auto(Trial) trial = {0};
        trial_add_faces(&trial, &faces, namings[i]);
        check_assembles_to(&trial, &faces, INFINITY);
    }
}

static void a_seventh_picture_is_named_and_refused(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, 4);
    g_auto(Trial) trial = {0};
    trial_add(&trial, "", "moon.png", picture_to_png(&faces.of[0]));
    trial_add_faces(&trial, &faces, "px nx py ny pz nz");
    check_trial_refused(&trial, ERROR_DUPLICATE_FACE, "moon.png", "moon.png is left over");
}

static void a_quake_set_needs_no_correction(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE), saved = faces_of_sky(smooth_sky, SIZE);
    picture_turn(&saved.of[FACE_UP], -1, false);
    picture_turn(&saved.of[FACE_DOWN], 1, false);
    g_auto(Trial) trial = {0};
    trial_add_faces(&trial, &saved, "castlelf castlert castleup castledn castleft castlebk");
    check_assembles_to(&trial, &faces, INFINITY);
    check_corrections(&trial, "");
    assert_int_equal(trial.arrangement.faces[FACE_UP].turn, 90);
    assert_int_equal(trial.arrangement.faces[FACE_DOWN].turn, 270);
}

static void missing_and_doubled_faces_are_named(void **state) {
    (void)state;
    const struct {
        const char *names;
        ErrorCode code;
        const char *field, *words;
    } cases[] = {
        {"right - up down front back", ERROR_MISSING_FACE, "left", "left is missing"},
        {"right left up - front back", ERROR_MISSING_FACE, "down", "repair=true"},
        {"right left up down frnot back", ERROR_MISSING_FACE, "front", "frnot.png says no face"},
        {"px nx py - - -", ERROR_MISSING_FACE, "down", "down, front and back are missing"},
        {"- - - - sky_front -", ERROR_MISSING_FACE, "right", "down and back are missing"},
        {"right left up top front back", ERROR_DUPLICATE_FACE, "up", "by up.png and top.png"},
    };
    g_auto(Faces) faces = faces_of_sky(smooth_sky, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Trial) trial = {0};
        trial_add_faces(&trial, &faces, cases[i].names);
        check_trial_refused(&trial, cases[i].code, cases[i].field, cases[i].words);
    }
    g_auto(Trial) empty = {0};
    check_trial_refused(&empty, ERROR_MISSING_FACE, "right", "are missing");
}

static void a_bad_file_is_blamed_by_its_face(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    g_auto(Trial) trial = {.options.max_face = SIZE - 1};
    trial_add_faces(&trial, &faces, "px nx py ny pz nz");
    check_trial_refused(&trial, ERROR_TOO_LARGE, "right", "right is 32x32, but a face may be");
    trial.options.max_face = SIZE;
    trial.files[FACE_UP].bytes.size /= 2;
    check_trial_refused(&trial, ERROR_BAD_IMAGE, "up", "(py.png)");
    memset((uint8_t *)trial.files[FACE_LEFT].bytes.data, 'x', 32);
    check_trial_refused(&trial, ERROR_UNSUPPORTED_FORMAT, "left", "left is ");
}

static void replace_face(Faces *faces, Face face, Picture picture) {
    picture_free(&faces->of[face]);
    faces->of[face] = picture;
}

static void a_small_face_is_refused_and_then_scaled(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, 64), saved = faces_of_sky(smooth_sky, 64);
    replace_face(&saved, FACE_LEFT, picture_of_face(smooth_sky, FACE_LEFT, 32));
    picture_turn(&saved.of[FACE_UP], 1, false);
    g_auto(Trial) trial = {0};
    trial_add_faces(&trial, &saved, NULL);
    check_trial_refused(&trial, ERROR_FACE_SIZE_MISMATCH, "left",
                        "left is 32x32, but the other five faces are 64x64; add repair=true");
    trial.options.repair = true;
    check_assembles_to(&trial, &faces, 48);
    check_corrections(&trial, "scaled the left face from 32x32 to 64x64; "
                              "turned the up face 90 degrees anticlockwise");
}

static void a_face_one_row_short_is_refused_and_then_scaled(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, 256), saved = faces_of_sky(smooth_sky, 256);
    saved.of[FACE_BACK].height--;
    g_auto(Trial) trial = {0};
    trial_add_faces(&trial, &saved, NULL);
    check_trial_refused(&trial, ERROR_FACE_NOT_SQUARE, "back",
                        "back is 256x255, but faces must be square; add repair=true");
    trial.options.repair = true;
    check_assembles_to(&trial, &faces, 48);
}

static void half_height_sides_repeat_their_last_row(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE), saved = faces_of_sky(smooth_sky, SIZE);
    for (const char *side = "FRBL"; *side; side++) {
        Picture *whole = &faces.of[face_of_letter(*side)];
        saved.of[face_of_letter(*side)].height = SIZE / 2;
        for (int y = SIZE / 2; y < SIZE; y++)
            memcpy(picture_at(whole, 0, y), picture_at(whole, 0, SIZE / 2 - 1), (size_t)4 * SIZE);
    }
    g_auto(Trial) trial = {.options.repair = true};
    trial_add_faces(&trial, &saved, NULL);
    check_assembles_to(&trial, &faces, INFINITY);
    check_contains(trial.findings.corrections[0], "from 32x16 to 32x32 by repeating its last row");
}

static void a_missing_down_face_is_the_mean_light_around_it(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    for (int face = 0; face < FACE_COUNT; face++)
        picture_fill(&faces.of[face], face == FACE_FRONT || face == FACE_BACK ? 255 : 0, 40, 90);
    picture_fill(&faces.of[FACE_DOWN], 188, 40, 90); // half the light of 255
    g_auto(Trial) trial = {.options.repair = true};
    trial_add_faces(&trial, &faces, "right left up - front back");
    check_assembles_to(&trial, &faces, 52);
    check_corrections(&trial, "filled the missing down face with the mean colour around it");
    assert_int_equal(trial.arrangement.faces[FACE_DOWN].file, -1);
}

static void one_hdr_face_makes_the_sky_hdr(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    g_auto(LightPicture) up = light_of_picture(&faces.of[FACE_UP]);
    g_auto(Trial) trial = {0};
    trial_add_faces(&trial, &faces, "right left - down front back");
    trial_add(&trial, "", "up.exr", light_to_float_exr(&up, (FloatExrOptions){0}));
    check_assembles_to(&trial, &faces, 48);
    assert_true(trial.cube.hdr);
    assert_int_equal(trial.findings.broken_seam_count, 0);
}

static void an_hdr_sky_with_no_light_is_refused(void **state) {
    (void)state;
    g_auto(Picture) black = picture_new(16, 8);
    g_auto(LightPicture) light = light_of_picture(&black);
    light.rgb[0] = NAN;
    light.rgb[100] = -1;
    g_auto(Trial) trial = {0};
    trial_add(&trial, "", "void.exr", light_to_float_exr(&light, (FloatExrOptions){0}));
    check_trial_refused(&trial, ERROR_BAD_IMAGE, "", "holds no light");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_come_before_file_names),
        cmocka_unit_test(names_alone_place_each_convention),
        cmocka_unit_test(unnamed_sides_between_named_caps_go_in_order),
        cmocka_unit_test(a_seventh_picture_is_named_and_refused),
        cmocka_unit_test(an_hdr_sky_with_no_light_is_refused),
        cmocka_unit_test(a_quake_set_needs_no_correction),
        cmocka_unit_test(missing_and_doubled_faces_are_named),
        cmocka_unit_test(a_bad_file_is_blamed_by_its_face),
        cmocka_unit_test(a_small_face_is_refused_and_then_scaled),
        cmocka_unit_test(a_face_one_row_short_is_refused_and_then_scaled),
        cmocka_unit_test(half_height_sides_repeat_their_last_row),
        cmocka_unit_test(a_missing_down_face_is_the_mean_light_around_it),
        cmocka_unit_test(one_hdr_face_makes_the_sky_hdr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
