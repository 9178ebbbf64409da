#include "sky/names.h"
#include "tests/support/check.h"

static void fields_name_faces_in_any_case(void **state) {
    (void)state;
    const char *fields[] = {"RIGHT", "nx", "Top", "bottom", "PosZ", "back"};
    Face face;
    for (Face expected = 0; expected < FACE_COUNT; expected++) {
        assert_true(face_of_field(fields[expected], &face));
        assert_int_equal(face, expected);
    }
    assert_false(face_of_field("file", &face));
    assert_false(face_of_field("f", &face));
    assert_false(face_of_field("", &face));
}

static void a_stem_is_the_rest_of_the_name(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"desert_ft.tga", "desert"},
        {"desertft.tga", "desert"},
        {"posx.jpg", ""},
        {"skyleft.png", "sky"},
        {"SunSetLeft.jpg", "SunSet"},
        {"BrightDay1_NegX.dds", "BrightDay1"},
        {"panorama_4.png", "panorama"},
        {"up_lake.png", "lake"},
        {"lake_pz_2k.hdr", "lake_2k"},
        {"Daylight Box_Top.bmp", "Daylight Box"},
        {"Dusk_Cam_3_Right-X.png", "Dusk"},
        {"sky2_b.jpg", "sky2"},
        {"meadow.hdr", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        FaceName read;
        face_names_read(&cases[i][0], 1, &read);
        check(g_strcmp0(read.stem, cases[i][1]) == 0, "%s gives %s", cases[i][0], read.stem);
        face_names_clear(&read, 1);
    }
}

// Each set is in the order right, left, up, down, front, back.
static void sets_are_read_together(void **state) {
    (void)state;
    const char *sets[][2] = {
        {"*.png", "px nx py ny pz nz"},
        {"sky*.png", "+x -x +y -y +z -z"},
        {"sky_*.png", "x+ x- y+ y- z+ z-"},
        {"a/b\\*.PNG", "POSITIVE_X NEGATIVE_X POSITIVE_Y NEGATIVE_Y POSITIVE_Z NEGATIVE_Z"},
        {"sky.*.jpeg", "xpos xneg ypos yneg zpos zneg"},
        {"castle*.tga", "rt lf up dn ft bk"},
        {"CASTLE*.TGA", "RT LF UP DN FT BK"},
        {"cast*.tga", "right left top bottom front back"},
        {"*_back_alley_up.png", "right left up down front back"},
        {"*sky.png", "rt lf up dn fr bk"},
        {"north_pole_* (1).jpg", "r l u d f b"},
        {"*", "east west zenith nadir north south"},
        {"nebula_*.png", "right1 left2 top3 bottom4 front5 back6"},
        {"nebula_*1.png", "right left top bottom front back"},
        {"*Tex.png", "Right Left Up Down Front Back"},
        {"Cam_*.png", "2_Left+X 3_Right-X 4_Up+Y 5_Down-Y 0_Front+Z 1_Back-Z"},
        {"top_floor_c0*.bmp", "0 1 2 3 4 5"},
        {"\xE5\xA4\xA9*.png", "right left up down front back"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        g_auto(GStrv) around = g_strsplit(sets[i][0], "*", 2);
        g_auto(GStrv) words = g_strsplit(sets[i][1], " ", 0);
        g_auto(GStrv) names = g_new0(char *, FACE_COUNT + 1);
        for (Face face = 0; face < FACE_COUNT; face++)
            names[face] = g_strjoinv(words[face], around);
        FaceName read[FACE_COUNT];
        face_names_read((const char *const *)names, FACE_COUNT, read);
        for (int face = 0; face < FACE_COUNT; face++)
            check(read[face].index == face && read[face].set_size == FACE_COUNT,
                  "%s is read as %d, in a set of %d", names[face], read[face].index,
                  read[face].set_size);
        face_names_clear(read, FACE_COUNT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_name_faces_in_any_case),
        cmocka_unit_test(a_stem_is_the_rest_of_the_name),
        cmocka_unit_test(sets_are_read_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
