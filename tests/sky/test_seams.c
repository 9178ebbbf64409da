// The rule by which seams overrule names, and the skies that it must leave alone.
#include <math.h>

#include "tests/support/assembling.h"

enum { SIZE = 40 };

#define WORDS "right left top bottom front back"
#define NO_NAMES "q8 z7 xx ya mm k9"

static void swap_faces(Faces *faces, Face a, Face b) {
    Picture kept = faces->of[a];
    faces->of[a] = faces->of[b];
    faces->of[b] = kept;
}

// Its false seams are about 1 of 255.
static void faint_sky(const double direction[3], double rgb[3]) {
    smooth_sky(direction, rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] = 0.5 + rgb[c] / 40;
}

// Grain that differs from one texel to the next, as in a small photograph.
static void rough_sky(const double direction[3], double rgb[3]) {
    smooth_sky(direction, rgb);
    double grain = sin(1e4 * direction[0] + 2e4 * direction[1] + 3e4 * direction[2]);
    for (int c = 0; c < 3; c++)
        rgb[c] += 0.1 * grain;
}

static void every_pose_of_the_caps_gives_one_sky(void **state) {
    (void)state;
    SkyFunction *skies[] = {smooth_sky, faint_sky, rough_sky};
    for (size_t i = 0; i < G_N_ELEMENTS(skies); i++) {
        g_auto(Faces) faces = faces_of_sky(skies[i], SIZE);
        for (int poses = 0; poses < 64; poses++) {
            g_auto(Faces) saved = faces_of_sky(skies[i], SIZE);
            int up = poses % 8, down = poses / 8;
            picture_turn(&saved.of[FACE_UP], up, up >= 4);
            picture_turn(&saved.of[FACE_DOWN], down, down >= 4);
            g_auto(Trial) trial = {0};
            trial_add_faces(&trial, &saved, WORDS);
            check_assembles_to(&trial, &faces, INFINITY);
            assert_int_equal(trial.findings.correction_count, (up != 0) + (down != 0));
            assert_int_equal(trial.findings.broken_seam_count, 0);
        }
    }
}

static void corrections_are_in_plain_words(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE), saved = faces_of_sky(smooth_sky, SIZE);
    picture_turn(&saved.of[FACE_UP], -1, false);
    picture_turn(&saved.of[FACE_DOWN], 2, true);
    swap_faces(&saved, FACE_LEFT, FACE_RIGHT);
    g_auto(Trial) trial = {0};
    trial_add_faces(&trial, &saved, WORDS);
    check_assembles_to(&trial, &faces, INFINITY);
    check_corrections(&trial, "moved left.png to the right, where its seams join; "
                              "moved right.png to the left, where its seams join; "
                              "turned top.png 90 degrees clockwise; "
                              "flipped bottom.png top to bottom");
}

static void sides_in_any_order_join_even_over_a_black_floor(void **state) {
    (void)state;
    const char *namings[] = {"left right up down front back", "back left up down front right",
                             "right back up down front left", "left back up down front right",
                             "back right up down front left"};
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    picture_fill(&faces.of[FACE_DOWN], 0, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(namings); i++) {
        g_auto(Trial) trial = {0};
        trial_add_faces(&trial, &faces, namings[i]);
        check_assembles_to(&trial, &faces, INFINITY);
        assert_int_equal(trial.arrangement.faces[FACE_DOWN].turn, 0);
        assert_int_equal(trial.findings.broken_seam_count, 4);
    }
}

static void upside_down_faces_are_righted_and_not_mirrored(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    for (int bottom_row_first = 0; bottom_row_first < 2; bottom_row_first++) {
        g_auto(Faces) saved = faces_of_sky(smooth_sky, SIZE);
        for (int face = 0; face < FACE_COUNT; face++)
            picture_turn(&saved.of[face], 2, bottom_row_first);
        g_auto(Trial) trial = {0};
        trial_add_faces(&trial, &saved, WORDS);
        check_assembles_to(&trial, &faces, INFINITY);
    }
}

static void arrange_names_changes_nothing_and_measures_the_breaks(void **state) {
    (void)state;
    g_auto(Faces) saved = faces_of_sky(smooth_sky, SIZE);
    picture_turn(&saved.of[FACE_UP], 2, false);
    g_auto(Trial) trial = {.options.arrange = ARRANGE_NAMES};
    trial_add_faces(&trial, &saved, WORDS);
    check_assembles_to(&trial, &saved, INFINITY);
    check_corrections(&trial, "");
    assert_int_equal(trial.findings.broken_seam_count, 4);
    assert_int_equal(trial.findings.broken_seams[0].between[0], FACE_UP);
    assert_int_equal(trial.findings.broken_seams[0].between[1], FACE_FRONT);
    const uint8_t *above = picture_at(&saved.of[FACE_UP], 0, SIZE - 1);
    double sum = 0;
    for (int i = 0; i < 4 * SIZE; i++)
        sum += abs(above[i] - saved.of[FACE_FRONT].rgba[i]);
    assert_float_equal(trial.findings.broken_seams[0].error, sum / (3 * SIZE), 0.01);
}

typedef void Painter(Picture *face, GRand *random);

static void paint_stars(Picture *face, GRand *random) {
    picture_fill(face, 0, 0, 0);
    for (int stars = g_rand_int_range(random, 0, 80); stars > 0; stars--) {
        int at = g_rand_int_range(random, 0, SIZE * SIZE);
        memset(face->rgba + 4 * at, g_rand_int_range(random, 30, 256), 3);
    }
}

static void paint_any_color(Picture *face, GRand *random) {
    picture_fill(face, g_rand_int(random), g_rand_int(random), g_rand_int(random));
}

static void paint_near_grey(Picture *face, GRand *random) {
    int grey = g_rand_int_range(random, 100, 106);
    picture_fill(face, grey, grey, grey);
}

static void paint_noise(Picture *face, GRand *random) {
    for (int i = 0; i < 4 * SIZE * SIZE; i++)
        face->rgba[i] = i % 4 == 3 ? 255 : g_rand_int(random);
}

static void faces_that_never_join_stay_as_named(void **state) {
    (void)state;
    Painter *painters[] = {paint_stars, paint_any_color, paint_near_grey, paint_noise};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    for (int round = 0; round < 400; round++) {
        g_auto(Trial) trial = {0};
        for (int face = 0; face < FACE_COUNT; face++) {
            Picture *picture = &faces.of[face];
            painters[round % 4](picture, random);
            trial_add(&trial, face_fields[face], "",
                      round / 4 % 2 ? picture_to_jpeg(picture, 80) : picture_to_png(picture));
        }
        check_ok(trial_run(&trial), trial.error);
        check(trial.findings.correction_count == 0, "round %d: %s", round,
              trial.findings.corrections[0]);
    }
}

static void a_copy_of_up_for_down_turns_nothing_over(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    picture_paste(&faces.of[FACE_DOWN], &faces.of[FACE_UP], 0, 0);
    g_auto(Trial) trial = {0};
    trial_add_faces(&trial, &faces, WORDS);
    check_assembles_to(&trial, &faces, INFINITY);
}

static void bright_above(const double direction[3], double rgb[3]) {
    smooth_sky(direction, rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] *= 0.7 + 0.3 * direction[1];
}

static void nameless_files_are_placed_with_the_brighter_cap_on_top(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(bright_above, SIZE);
    const char *namings[] = {NO_NAMES, "blob blob blob blob blob blob", "0 1 2 3 4 5"};
    for (int round = 0; round < 5; round++) {
        g_auto(Faces) saved = faces_of_sky(bright_above, SIZE);
        for (int face = 0; round % 2 && face < FACE_COUNT; face++)
            picture_turn(&saved.of[face], 2, false);
        swap_faces(&saved, FACE_FRONT, FACE_LEFT); // the first side that comes is front
        swap_faces(&saved, FACE_RIGHT, FACE_DOWN);
        g_auto(Trial) trial = {0};
        trial_add_faces(&trial, &saved, namings[round / 2]);
        check_assembles_to(&trial, &faces, INFINITY);
        check_contains(trial.findings.corrections[0], "placed the faces by their seams");
    }
}

static void nameless_files_whose_seams_cannot_decide_are_refused(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int face = 0; face < FACE_COUNT; face++)
        paint_stars(&faces.of[face], random);
    g_auto(Trial) trial = {0};
    trial_add_faces(&trial, &faces, NO_NAMES);
    check_trial_refused(&trial, ERROR_MISSING_FACE, "", "their seams do not show it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pose_of_the_caps_gives_one_sky),
        cmocka_unit_test(corrections_are_in_plain_words),
        cmocka_unit_test(sides_in_any_order_join_even_over_a_black_floor),
        cmocka_unit_test(upside_down_faces_are_righted_and_not_mirrored),
        cmocka_unit_test(arrange_names_changes_nothing_and_measures_the_breaks),
        cmocka_unit_test(faces_that_never_join_stay_as_named),
        cmocka_unit_test(a_copy_of_up_for_down_turns_nothing_over),
        cmocka_unit_test(nameless_files_are_placed_with_the_brighter_cap_on_top),
        cmocka_unit_test(nameless_files_whose_seams_cannot_decide_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
