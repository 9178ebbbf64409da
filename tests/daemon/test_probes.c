// The chrome ball and the matte ball.
#include <math.h>

#include "tests/support/scenes.h"

// In a picture of this size, with radii of 0.16 of the width, 2.3 radii apart.
enum { SIZE = 250, RADIUS = 40, CHROME_X = 79, MATTE_X = 171, CENTRE_Y = 125 };

static const Scene scene = {SIZE, SIZE, .yaw = 50, .pitch = 20, .roll = 10, .rotation = 30};

// What a ball's pixel should be, from its normal in the camera's space.
typedef void Shading(double normal[3], double rgb[3]);

static void turn_to_sky(double vector[3]) {
    turn_vector(vector, 2, -scene.roll);
    turn_vector(vector, 0, scene.pitch);
    turn_vector(vector, 1, -scene.yaw - scene.rotation);
}

static void check_ball(const Picture *picture, int centre_x, Shading *shading, double slack) {
    for (int y = -RADIUS; y < RADIUS; y += 7) {
        for (int x = -RADIUS; x < RADIUS; x += 7) {
            double normal[3] = {(x + 0.5) / RADIUS, -(y + 0.5) / RADIUS}, rgb[3];
            double radius = hypot(normal[0], normal[1]);
            if (radius > 0.93)
                continue;
            normal[2] = sqrt(1 - radius * radius);
            shading(normal, rgb);
            check_pixel(picture, centre_x + x, CENTRE_Y + y,
                        (double[]){255 * rgb[0], 255 * rgb[1], 255 * rgb[2]}, slack);
        }
    }
}

static void chrome_under_smooth_sky(double normal[3], double rgb[3]) {
    double twice = 2 * normal[2];
    double reflection[3] = {twice * normal[0], twice * normal[1], twice * normal[2] - 1};
    turn_to_sky(reflection);
    smooth_sky(reflection, rgb);
}

// Sums the sky over points that are spread evenly on the sphere.
static void matte_under_smooth_sky(double normal[3], double rgb[3]) {
    enum { POINTS = 2000 };
    double light[3] = {0};
    turn_to_sky(normal);
    for (int i = 0; i < POINTS; i++) {
        double y = (2 * i + 1.0) / POINTS - 1, d[3] = {sqrt(1 - y * y), y, 0};
        turn_vector(d, 1, 137.507764 * i);
        double facing = fmax(0, d[0] * normal[0] + d[1] * normal[1] + d[2] * normal[2]);
        smooth_sky(d, rgb);
        for (int channel = 0; channel < 3; channel++)
            light[channel] += light_of_srgb(rgb[channel]) * facing * 4 / POINTS;
    }
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = srgb_of_light(light[channel]);
}

static void both_balls_match_arithmetic(void **state) {
    g_auto(Picture) picture = render_scene(*state, &scene, "id=smooth&probes=true");
    check_ball(&picture, CHROME_X, chrome_under_smooth_sky, 3);
    check_ball(&picture, MATTE_X, matte_under_smooth_sky, 1.5);
}

static void the_sky_around_them_is_unchanged(void **state) {
    g_auto(Picture) with = render_scene(*state, &scene, "id=smooth&probes=true");
    g_auto(Picture) without = render_scene(*state, &scene, "id=smooth");
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            if (hypot(MIN(abs(x - CHROME_X), abs(x - MATTE_X)), y - CENTRE_Y) > RADIUS + 2)
                assert_memory_equal(picture_at(&with, x, y), picture_at(&without, x, y), 4);
}

static void both_vanish_under_a_uniform_sky(void **state) {
    const char *const queries[] = {"width=200", "width=3", "width=1301&height=700&tint=0.2,0.3,0.4",
                                   "width=99&projection=planet&samples=4"};
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++)
        check_alike(render(*state, "id=white&probes=true&%s", queries[i]),
                    render(*state, "id=white&%s", queries[i]), IDENTICAL, queries[i]);
}

static const double SUN[3] = {0.48, 0.8, 0.36}, SUN_RADIUS = 0.08;

static double facing_sun(const double direction[3]) {
    return direction[0] * SUN[0] + direction[1] * SUN[1] + direction[2] * SUN[2];
}

// A surface that faces this sun sends back 0.5, and the rest of the sky adds 0.05 to any.
static void sun_light(const double direction[3], double rgb[3]) {
    double falloff = exp(2 * (facing_sun(direction) - 1) / (SUN_RADIUS * SUN_RADIUS));
    rgb[0] = rgb[1] = rgb[2] = 0.05 + 0.5 * falloff / (SUN_RADIUS * SUN_RADIUS);
}

static void matte_under_sun(double normal[3], double rgb[3]) {
    turn_to_sky(normal);
    rgb[0] = rgb[1] = rgb[2] = srgb_of_light(0.05 + 0.5 * fmax(0, facing_sun(normal)));
}

static void a_sun_lights_one_side_by_the_cosine_law(void **state) {
    upload_light(*state, "sun", sun_light, 100);
    g_auto(Picture) picture = render_scene(*state, &scene, "id=sun&probes=true&tonemap=none");
    check_ball(&picture, MATTE_X, matte_under_sun, 10);
}

static int small_sun_yaw;

// As bright to a surface that faces it as the other, and smaller than a texel of a small level.
static void small_sun_light(const double direction[3], double rgb[3]) {
    const double RADIUS_SQUARED = 0.015 * 0.015;
    double sun[3] = {0, 0.02, 1}, distance_squared = 0;
    turn_vector(sun, 1, small_sun_yaw);
    for (int axis = 0; axis < 3; axis++)
        distance_squared += pow(direction[axis] - sun[axis], 2);
    rgb[0] = rgb[1] = rgb[2] = 0.5 * exp(-distance_squared / RADIUS_SQUARED) / RADIUS_SQUARED;
}

static void a_small_sun_gives_the_same_light_wherever_it_stands(void **state) {
    for (small_sun_yaw = 0; small_sun_yaw < 8; small_sun_yaw += 2) {
        g_autofree char *id = g_strdup_printf("sun%d", small_sun_yaw);
        upload_light(*state, id, small_sun_light, 144);
        g_auto(Picture) picture =
            render(*state, "id=%s&probes=true&tonemap=none&width=%d", id, SIZE);
        double level = 255 * srgb_of_light(0.5);
        check_pixel(&picture, MATTE_X, CENTRE_Y, (double[]){level, level, level}, 4);
    }
}

static void they_are_lit_by_what_the_effect_returns(void **state) {
    const char *orange = "id=smooth&effect=gradient&property.zenith=1,0.6,0&"
                         "property.horizon=1,0.6,0&property.ground=1,0.6,0&probes=true";
    g_auto(Picture) picture = render_scene(*state, &scene, orange);
    check_pixel(&picture, CHROME_X, CENTRE_Y, (double[]){255, 153, 0}, 0);
    check_pixel(&picture, MATTE_X, CENTRE_Y, (double[]){255, 153, 0}, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_balls_match_arithmetic),
        cmocka_unit_test(the_sky_around_them_is_unchanged),
        cmocka_unit_test(both_vanish_under_a_uniform_sky),
        cmocka_unit_test(a_sun_lights_one_side_by_the_cosine_law),
        cmocka_unit_test(a_small_sun_gives_the_same_light_wherever_it_stands),
        cmocka_unit_test(they_are_lit_by_what_the_effect_returns),
    };
    return cmocka_run_group_tests(tests, smooth_daemon_setup, daemon_teardown);
}
