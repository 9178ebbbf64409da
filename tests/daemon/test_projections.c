// The projections other than perspective, and what lies outside them.
#include <math.h>

#include "tests/support/scenes.h"

static void check_random_cameras(const Daemon *daemon, const char *projection, int width,
                                 int height) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    check_smooth_scene(daemon, &(Scene){width, height, .projection = projection});
    for (int i = 0; i < 4; i++) {
        Scene scene = random_scene(random, width + 4 * i, height);
        scene.projection = projection;
        check_smooth_scene(daemon, &scene);
    }
}

static void equirect_matches_arithmetic(void **state) {
    check_random_cameras(*state, "equirect", 256, 128);
}

static void cross_matches_arithmetic(void **state) {
    check_random_cameras(*state, "cross", 160, 120);
}

static void planet_matches_arithmetic(void **state) {
    check_random_cameras(*state, "planet", 131, 131);
}

// The reference is supersampled here, so the outline and the rim are compared too.
static void ball_matches_arithmetic(void **state) {
    const Scene scenes[] = {
        {160, 160, .projection = "ball"},
        {201, 160, .projection = "ball", .yaw = 100, .pitch = 30, .roll = 10},
    };
    for (const Scene *scene = scenes; scene < scenes + G_N_ELEMENTS(scenes); scene++)
        check_alike(render_scene(*state, scene, "id=smooth&background=000000"),
                    reference_picture(smooth_sky, scene, 6), 42, "ball");
}

static void one_side_keeps_the_natural_shape(void **state) {
    const char *const names[] = {"equirect", "cross", "planet", "ball"};
    const int heights[] = {24, 36, 48, 48};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(Picture) picture = render(*state, "id=smooth&width=48&projection=%s", names[i]);
        assert_int_equal(picture.height, heights[i]);
    }
}

static void outside_is_the_background(void **state) {
    const char *const queries[] = {"projection=cross", "projection=ball",
                                   "projection=ball&samples=4"};
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_auto(Picture) picture =
            render(*state, "id=smooth&width=48&background=01fe8040&%s", queries[i]);
        assert_memory_equal(picture_at(&picture, 47, 0), "\x01\xfe\x80\x40", 4);
        assert_int_equal(picture_at(&picture, 20, 20)[3], 255);
    }
}

static void a_clear_outline_is_smooth_and_has_no_dark_fringe(void **state) {
    g_auto(Picture) picture = render(*state, "id=white&projection=ball&width=64");
    double area = 0;
    int partial = 0;
    for (int i = 0; i < 64 * 64; i++) {
        int alpha = picture.rgba[4 * i + 3];
        area += alpha / 255.0;
        partial += alpha > 0 && alpha < 255;
        if (alpha > 0)
            assert_memory_equal(picture.rgba + 4 * i, "\xff\xff\xff", 3);
    }
    assert_float_equal(area, M_PI * 32 * 32, 3);
    assert_in_range(partial, 150, 260); // a ring one pixel wide
}

// JPEG has no alpha, so the outline must be in the colours.
static void a_jpeg_outline_is_smooth_too(void **state) {
    const char *ball = "id=white&projection=ball&width=64";
    check_alike(render(*state, "%s&format=jpeg&quality=100", ball),
                render(*state, "%s&background=000000", ball), 45, "a JPEG ball");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equirect_matches_arithmetic),
        cmocka_unit_test(cross_matches_arithmetic),
        cmocka_unit_test(planet_matches_arithmetic),
        cmocka_unit_test(ball_matches_arithmetic),
        cmocka_unit_test(one_side_keeps_the_natural_shape),
        cmocka_unit_test(outside_is_the_background),
        cmocka_unit_test(a_clear_outline_is_smooth_and_has_no_dark_fringe),
        cmocka_unit_test(a_jpeg_outline_is_smooth_too),
    };
    return cmocka_run_group_tests(tests, smooth_daemon_setup, daemon_teardown);
}
