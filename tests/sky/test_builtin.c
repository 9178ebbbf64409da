#include <math.h>

#include "sky/builtin.h"
#include "tests/support/check.h"

static Cube painted(const char *id, int size, int filler) {
    Cube cube = {size, false, g_malloc(cube_bytes(size))};
    memset(cube.texels, filler, cube_bytes(size));
    builtin_find(id)->paint(&cube);
    return cube;
}

static const uint8_t *texel_at(const Cube *cube, Face face, float across, float down) {
    int x = MIN((int)((across + 1) / 2 * cube->size), cube->size - 1);
    int y = MIN((int)((down + 1) / 2 * cube->size), cube->size - 1);
    return (const uint8_t *)&cube_face(cube, face).texels[y * cube->size + x];
}

static const uint8_t *texel_towards(const Cube *cube, const float direction[3]) {
    float across, down;
    Face face = face_locate(direction, &across, &down);
    return texel_at(cube, face, across, down);
}

static int difference(const uint8_t *a, const uint8_t *b) {
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]);
}

static bool is_white(const uint8_t *texel) {
    return difference(texel, (const uint8_t[]){255, 255, 255}) < 30;
}

static void skies_are_found_by_their_exact_ids(void **state) {
    (void)state;
    assert_string_equal(builtin_find("compass")->id, "compass");
    assert_null(builtin_find("Default"));
    assert_null(builtin_find(""));
}

static void every_texel_is_painted_the_same_way_at_any_size(void **state) {
    (void)state;
    static const char *const ids[] = {"default", "white", "compass"};
    for (int i = 0; i < 6; i++) {
        int size = i % 2 ? 37 : 1;
        Cube first = painted(ids[i / 2], size, 0), second = painted(ids[i / 2], size, 0x55);
        assert_memory_equal(first.texels, second.texels, cube_bytes(size));
        for (int at = 0; at < FACE_COUNT * size * size; at++)
            assert_int_equal(first.texels[at] >> 24, 255);
        g_free(first.texels);
        g_free(second.texels);
    }
}

static void white_is_white(void **state) {
    (void)state;
    Cube cube = painted("white", 5, 0);
    for (int at = 0; at < FACE_COUNT * 5 * 5; at++)
        assert_int_equal(cube.texels[at], 0xFFFFFFFF);
    g_free(cube.texels);
}

static void compass_faces_have_distinct_colours(void **state) {
    (void)state;
    Cube cube = painted("compass", 64, 0);
    for (Face a = 0; a < FACE_COUNT; a++)
        for (Face b = 0; b < a; b++)
            check(difference(texel_at(&cube, a, 0.6f, 0.6f), texel_at(&cube, b, 0.6f, 0.6f)) > 100,
                  "%s looks like %s", face_name(a), face_name(b));
    g_free(cube.texels);
}

// LEFT starts with an L, whose stem is on the left and whose foot is at the bottom, and it ends
// with a T, whose bar is at the top. No flip or turn of the face keeps all that.
static void compass_labels_read_the_right_way(void **state) {
    (void)state;
    Cube cube = painted("compass", 256, 0);
    const float top = -0.22f, middle = -0.125f, bottom = -0.03f;
    assert_true(is_white(texel_at(&cube, FACE_LEFT, -0.35f, middle)));
    assert_true(is_white(texel_at(&cube, FACE_LEFT, -0.24f, bottom)));
    assert_false(is_white(texel_at(&cube, FACE_LEFT, -0.24f, top)));
    assert_true(is_white(texel_at(&cube, FACE_LEFT, 0.34f, top)));
    assert_false(is_white(texel_at(&cube, FACE_LEFT, 0.34f, bottom)));
    g_free(cube.texels);
}

static void daylight_is_blue_with_a_sun_in_the_default_view(void **state) {
    (void)state;
    Cube cube = painted("default", 128, 0);
    assert_true(is_white(texel_towards(&cube, (float[]){0.32f, 0.36f, -0.88f})));
    for (Face face = FACE_UP; face <= FACE_DOWN; face++) {
        int blueness = 0;
        for (int at = 0; at < 128 * 128; at++) {
            const uint8_t *texel = (const uint8_t *)&cube_face(&cube, face).texels[at];
            blueness += texel[2] - texel[0];
        }
        assert_in_range(blueness / (128 * 128), 60, 160);
    }
    g_free(cube.texels);
}

// A hole in one of its layers would show as black, and a fault in their wrapping as a seam.
static void daylight_has_no_holes_or_seams(void **state) {
    (void)state;
    enum { SIZE = 256 };
    Cube cube = painted("default", SIZE, 0);
    for (int at = 0; at < FACE_COUNT * SIZE * SIZE; at++)
        check(difference((uint8_t *)&cube.texels[at], (const uint8_t[3]){0}) > 120, "%d is dark",
              at);
    for (int edge = 0; edge < FACE_COUNT * 4; edge++) {
        int total = 0;
        for (int i = 0; i < SIZE; i++) {
            float along = (2 * (float)i + 1) / SIZE - 1, out = edge % 2 ? 1.001f : -1.001f;
            float across = edge % 4 < 2 ? along : out, down = edge % 4 < 2 ? out : along, beyond[3];
            face_direction(edge / 4, across, down, beyond);
            total +=
                difference(texel_at(&cube, edge / 4, across, down), texel_towards(&cube, beyond));
        }
        assert_in_range(total / SIZE, 0, 15);
    }
    g_free(cube.texels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skies_are_found_by_their_exact_ids),
        cmocka_unit_test(every_texel_is_painted_the_same_way_at_any_size),
        cmocka_unit_test(white_is_white),
        cmocka_unit_test(compass_faces_have_distinct_colours),
        cmocka_unit_test(compass_labels_read_the_right_way),
        cmocka_unit_test(daylight_is_blue_with_a_sun_in_the_default_view),
        cmocka_unit_test(daylight_has_no_holes_or_seams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
