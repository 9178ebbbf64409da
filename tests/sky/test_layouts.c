// Crosses, strips, sheets and cubemap files, and the images that only look like them.
#include <math.h>

#include "tests/support/assembling.h"
#include "tests/support/formats.h"

enum { SIZE = 32 };

#define CROSS ".U../LFRB/.D.."

static void add_cells(Trial *trial, const Faces *faces, const char *layout) {
    g_auto(Picture) picture = picture_of_cells(faces, layout);
    trial_add(trial, "file", layout, picture_to_png(&picture));
}

static void draw_letter_f(Picture *face) {
    const char *const rows[] = {"###", "#..", "##.", "#..", "#.."};
    for (int y = 0; y < 10; y++)
        for (int x = 0; x < 6; x++)
            if (rows[y / 2][x / 2] == '#')
                memset(picture_at(face, 12 + x, 10 + y), 0, 3);
}

static void a_letter_reads_normally_in_every_layout(void **state) {
    (void)state;
    const struct {
        const char *cells;
        Layout layout;
    } cases[] = {
        {CROSS, LAYOUT_HCROSS},
        {".U./LFR/.D./.b.", LAYOUT_VCROSS},
        {".U./LFR/.D./.B.", LAYOUT_VCROSS},
        {".b./.U./LFR/.D.", LAYOUT_VCROSS},
        {"RLUDFB", LAYOUT_STRIP},
        {"FRBLUD", LAYOUT_STRIP},
        {"LFRBUD", LAYOUT_STRIP},
        {"RLUDFB..", LAYOUT_STRIP},
        {"R/L/U/D/F/B", LAYOUT_STRIP},
        {"B/D/F/L/R/U", LAYOUT_STRIP},
        {"L/F/R/B/U/D/./.", LAYOUT_STRIP},
        {"RLU/DFB", LAYOUT_SHEET},
        {"DUB/LFR", LAYOUT_SHEET},
        {"LBR/DUF", LAYOUT_SHEET},
        {"RL/UD/FB", LAYOUT_SHEET},
    };
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    for (int face = 0; face < FACE_COUNT; face++)
        draw_letter_f(&faces.of[face]);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Trial) trial = {0};
        add_cells(&trial, &faces, cases[i].cells);
        check_assembles_to(&trial, &faces, INFINITY);
        check_corrections(&trial, "");
        assert_int_equal(trial.arrangement.layout, cases[i].layout);
        assert_int_equal(trial.findings.broken_seam_count, 0);
    }
}

// Each face is one colour with a letter on it, so no seam joins.
static Faces test_pattern(void) {
    Faces faces = faces_of_sky(smooth_sky, SIZE);
    for (int face = 0; face < FACE_COUNT; face++) {
        picture_fill(&faces.of[face], 40 * face, face % 2 * 200, 220 - face % 3 * 90);
        draw_letter_f(&faces.of[face]);
    }
    return faces;
}

static void a_blank_cell_goes_underneath_where_seams_cannot_tell(void **state) {
    (void)state;
    const char *layouts[] = {CROSS, "RLU/DFB", "DUB/LFR", "RLUDFB", "BDFLRU"};
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    for (int face = 0; face < FACE_COUNT; face++) {
        picture_fill(&faces.of[face], 0, 0, 30);
        if (face != FACE_DOWN)
            memset(picture_at(&faces.of[face], 5 + 3 * face, 9), 255, 3);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_auto(Trial) trial = {0};
        add_cells(&trial, &faces, layouts[i]);
        check_assembles_to(&trial, &faces, INFINITY);
    }
}

static void a_test_pattern_takes_the_first_order_of_its_shape(void **state) {
    (void)state;
    const char *layouts[] = {CROSS, ".U./LFR/.D./.b.", "RLUDFB", "RLU/DFB", "RL/UD/FB"};
    g_auto(Faces) faces = test_pattern();
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_auto(Trial) trial = {0};
        add_cells(&trial, &faces, layouts[i]);
        check_assembles_to(&trial, &faces, INFINITY);
    }
}

static void caps_may_be_over_any_column(void **state) {
    (void)state;
    for (int round = 0; round < 32; round++) {
        int up = round % 4, down = round / 4 % 4;
        bool painted = round >= 16; // then only seams can find them; otherwise only blank cells
        g_auto(Faces) faces = painted ? faces_of_sky(smooth_sky, SIZE) : test_pattern();
        g_auto(Faces) saved = painted ? faces_of_sky(smooth_sky, SIZE) : test_pattern();
        picture_turn(&saved.of[FACE_UP], up - 1, false);
        picture_turn(&saved.of[FACE_DOWN], 1 - down, false);
        g_autofree char *cells = g_strdup(painted ? "BRFL/LFRB/RBLF" : "..../LFRB/....");
        cells[up] = 'U';
        cells[10 + down] = 'D';
        g_auto(Trial) trial = {0};
        add_cells(&trial, &saved, cells);
        check_assembles_to(&trial, &faces, INFINITY);
        check_corrections(&trial, "");
    }
}

static void a_turned_cell_is_corrected_unless_names_are_asked_for(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    g_auto(Trial) trial = {0};
    add_cells(&trial, &faces, "R/L/u/D/F/B");
    check_assembles_to(&trial, &faces, INFINITY);
    check_corrections(&trial, "turned the up face 180 degrees");
    trial.options.arrange = ARRANGE_NAMES;
    picture_turn(&faces.of[FACE_UP], 2, false);
    check_assembles_to(&trial, &faces, INFINITY);
}

static void a_cubemap_file_is_six_faces(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    g_auto(Picture) column = picture_of_cells(&faces, "R/L/U/D/F/B");
    g_auto(Trial) trial = {0};
    trial_add(&trial, "", "sky.dds", picture_to_texture(&column, (TextureOptions){.cube = true}));
    check_assembles_to(&trial, &faces, INFINITY);
    assert_int_equal(trial.arrangement.layout, LAYOUT_CUBEMAP);
}

static void a_cross_with_margins_is_refused(void **state) {
    (void)state;
    g_auto(Faces) faces = faces_of_sky(smooth_sky, SIZE);
    g_auto(Picture) cross = picture_of_cells(&faces, CROSS);
    const struct {
        int top, right, bottom, left;
    } margins[] = {{0, 1, 6, 7}, {2, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 0, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(margins); i++) {
        int top = margins[i].top, right = margins[i].right;
        int bottom = margins[i].bottom, left = margins[i].left;
        g_auto(Picture) canvas = picture_new(left + 4 * SIZE + right, top + 3 * SIZE + bottom);
        picture_fill(&canvas, 255, 255, 255);
        picture_paste(&canvas, &cross, left, top);
        g_auto(Trial) trial = {0};
        trial_add(&trial, "", "cross.png", picture_to_png(&canvas));
        g_autofree char *words = g_strdup_printf("margins (top %d, right %d, bottom %d, left %d)",
                                                 top, right, bottom, left);
        check_trial_refused(&trial, ERROR_UNKNOWN_LAYOUT, "cross.png", words);
    }
}

// A piece of a wide view of the sky, with ground from half way down.
static Picture photograph(int width, int height) {
    g_auto(Picture) view = picture_of_panorama(smooth_sky, 3 * width, 2 * height);
    Picture picture = picture_new(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < 3; c++)
                picture_at(&picture, x, y)[c] =
                    picture_at(&view, x, y + height / 2)[c] / (y < height / 2 ? 1 : 3);
    return picture;
}

static void photographs_and_other_shapes_are_refused(void **state) {
    (void)state;
    const int sizes[][2] = {{160, 120}, {120, 160}, {150, 100}, {100, 150}, {160, 90}, {64, 64}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_auto(Picture) picture = photograph(sizes[i][0], sizes[i][1]);
        g_auto(Trial) trial = {0};
        trial_add(&trial, "file", "lake.jpg", picture_to_jpeg(&picture, 90));
        g_autofree char *size = g_strdup_printf("lake.jpg is %dx%d", sizes[i][0], sizes[i][1]);
        check_trial_refused(&trial, ERROR_UNKNOWN_LAYOUT, "lake.jpg", size);
        check_contains(trial.error.detail, "a panorama (2:1), a cross (4:3 or 3:4)");
    }
}

static void a_layout_that_is_asked_for_is_held_to(void **state) {
    (void)state;
    g_auto(Picture) picture = photograph(160, 120);
    g_auto(Trial) trial = {.options.layout = LAYOUT_HCROSS};
    trial_add(&trial, "file", "", picture_to_png(&picture));
    check_ok(trial_run(&trial), trial.error);
    assert_int_equal(trial.cube.size, 40);
    trial.options.max_face = 39;
    check_trial_refused(&trial, ERROR_TOO_LARGE, "file", "the file has faces of 40x40");
    trial.options = (AssembleOptions){.layout = LAYOUT_SHEET};
    check_trial_refused(&trial, ERROR_UNKNOWN_LAYOUT, "file", "layout=sheet takes 3:2 or 2:3");
    trial.options.layout = LAYOUT_FACES;
    check_trial_refused(&trial, ERROR_MISSING_FACE, "right", "are missing");
    trial.options.layout = LAYOUT_EQUIRECT;
    trial_add(&trial, "file", "", picture_to_png(&picture));
    check_trial_refused(&trial, ERROR_UNKNOWN_LAYOUT, "layout", "takes one image");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_letter_reads_normally_in_every_layout),
        cmocka_unit_test(a_blank_cell_goes_underneath_where_seams_cannot_tell),
        cmocka_unit_test(a_test_pattern_takes_the_first_order_of_its_shape),
        cmocka_unit_test(caps_may_be_over_any_column),
        cmocka_unit_test(a_turned_cell_is_corrected_unless_names_are_asked_for),
        cmocka_unit_test(a_cubemap_file_is_six_faces),
        cmocka_unit_test(a_cross_with_margins_is_refused),
        cmocka_unit_test(photographs_and_other_shapes_are_refused),
        cmocka_unit_test(a_layout_that_is_asked_for_is_held_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
