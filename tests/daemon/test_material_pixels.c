// What the material and the background do to the pixels.
#include <math.h>

#include "tests/support/decoding.h"
#include "tests/support/scenes.h"

static void random_materials_match_the_reference(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 40; i++) {
        Scene scene = random_scene(random, 96, 96);
        for (int channel = 0; channel < 3; channel++)
            scene.tint[channel] = g_rand_double(random);
        scene.exposure = g_rand_double_range(random, 0.05, 2);
        scene.linear = i % 2;
        check_smooth_scene(*state, &scene);
    }
}

static void no_exposure_is_black_and_a_huge_one_white(void **state) {
    g_auto(Picture) dark = render(*state, "id=smooth&width=8&exposure=0");
    g_auto(Picture) bright = render(*state, "id=smooth&width=8&exposure=10000&color_space=linear");
    check_pixel(&dark, 4, 4, (double[]){0, 0, 0}, 0);
    check_pixel(&bright, 4, 4, (double[]){255, 255, 255}, 0);
}

static void no_sky_is_only_the_background(void **state) {
    g_auto(Picture) tinted = render(*state, "sky=false&background=12345680&width=7&height=900");
    g_auto(Picture) clear = render(*state, "sky=false&width=1");
    for (int i = 0; i < 7 * 900; i++)
        assert_memory_equal(tinted.rgba + 4 * i, "\x12\x34\x56\x80", 4);
    assert_memory_equal(clear.rgba, "\0\0\0", 4);
}

static LightPicture render_light(const Daemon *daemon, const char *query) {
    g_auto(Response) response = http_get(daemon, "/render?format=hdr&width=16&%s", query);
    assert_int_equal(response.status, 200);
    Buffer file = response.body;
    response.body = (Buffer){0};
    return decode_light(file);
}

// Radiance files keep eight bits of the brightest channel.
static void check_light(const Daemon *daemon, const char *query, double r, double g, double b) {
    g_auto(LightPicture) light = render_light(daemon, query);
    const float *pixel = light_at(&light, 8, 8);
    double slack = fmax(r, fmax(g, b)) / 64;
    check(fabs(pixel[0] - r) < slack && fabs(pixel[1] - g) < slack && fabs(pixel[2] - b) < slack,
          "%s gives %g %g %g, not %g %g %g", query, pixel[0], pixel[1], pixel[2], r, g, b);
}

static const double AMBER[3] = {1, 0.5, 0.125};

static void amber_light(G_GNUC_UNUSED const double direction[3], double rgb[3]) {
    memcpy(rgb, AMBER, sizeof AMBER);
}

static void hdr_output_is_linear_and_not_tone_mapped(void **state) {
    upload_light(*state, "bright", amber_light, 8);
    check_light(*state, "id=bright&exposure=400&tonemap=aces", 400, 200, 50);
    check_light(*state, "id=bright&tint=0.25,0.5,1", pow(0.5, 2.2), 0.5, 0.125 * pow(2, 2.2));
    check_light(*state, "id=white&tint=0.25,0.5,1", light_of_srgb(0.5), 1, 1);
    check_light(*state, "id=white&color_space=linear&exposure=3", 3, 3, 3);
    check_light(*state, "sky=false&background=ff8000", 1, light_of_srgb(128 / 255.0), 0);
}

static void the_widest_and_tallest_pictures_are_drawn_whole(void **state) {
    g_auto(Response) response = http_get(*state, "/render?id=white&format=hdr&width=8192&height=3");
    g_auto(LightPicture) wide = decode_light(response.body);
    response.body = (Buffer){0};
    for (int i = 0; i < 8192 * 3; i++)
        assert_true(fabsf(light_at(&wide, i % 8192, i / 8192)[1] - 1) < 0.02f);
    check_smooth_scene(*state, &(Scene){1, 8192, .yaw = 20, .fov = 100});
}

// The tone maps, as published. Matrices are in rows.

typedef void ToneMap(double light[3]);

static void multiply(const double matrix[9], double rgb[3]) {
    double r = rgb[0], g = rgb[1], b = rgb[2];
    for (int i = 0; i < 3; i++)
        rgb[i] = matrix[3 * i] * r + matrix[3 * i + 1] * g + matrix[3 * i + 2] * b;
}

static void khronos_neutral(double light[3]) {
    const double f90 = 0.04, start = 0.8 - f90, desaturation = 0.15;
    double x = fmin(light[0], fmin(light[1], light[2]));
    double offset = x <= 2 * f90 ? x - x * x / (4 * f90) : f90;
    double peak = fmax(light[0], fmax(light[1], light[2])) - offset;
    double new_peak = 1 - pow(1 - start, 2) / (peak + 1 - 2 * start);
    double g = 1 / (desaturation * (peak - new_peak) + 1);
    for (int i = 0; i < 3; i++) {
        light[i] -= offset;
        if (peak > start)
            light[i] = light[i] * new_peak / peak * g + new_peak * (1 - g);
    }
}

static void hill_aces(double light[3]) {
    multiply((double[]){.59719, .35458, .04823, .076, .90834, .01566, .0284, .13383, .83777},
             light);
    for (int i = 0; i < 3; i++) {
        double v = light[i] / 0.6;
        light[i] =
            (v * v + 0.0245786 * v - 0.000090537) / (0.983729 * v * v + 0.432951 * v + 0.238081);
    }
    multiply(
        (double[]){1.60475, -.53108, -.07367, -.10208, 1.10813, -.00605, -.00327, -.07276, 1.07602},
        light);
}

static void agx(double light[3]) {
    multiply((double[]){.6274, .3293, .0433, .0691, .9195, .0113, .0164, .088, .8956}, light);
    multiply((double[]){.85663, .09512, .04825, .13732, .76124, .10144, .1119, .0768, .8113},
             light);
    for (int i = 0; i < 3; i++) {
        double x = CLAMP((log2(light[i] / 0.18) + 10) / 16.5, 0, 1);
        light[i] = 15.5 * pow(x, 6) - 40.14 * pow(x, 5) + 31.96 * pow(x, 4) - 6.868 * pow(x, 3) +
                   0.4298 * x * x + 0.1191 * x - 0.00232;
    }
    multiply(
        (double[]){1.1271, -.11061, -.01649, -.14133, 1.15782, -.01649, -.14133, -.11061, 1.25194},
        light);
    for (int i = 0; i < 3; i++)
        light[i] = pow(fmax(light[i], 0), 2.2);
    multiply((double[]){1.6605, -.5876, -.0728, -.1246, 1.1329, -.0083, -.0182, -.1006, 1.1187},
             light);
}

static void check_tone_map(const Daemon *daemon, const char *name, ToneMap *map) {
    for (int stop = -9; stop <= 12; stop++) {
        double exposure = exp2(stop), rgb[3];
        for (int i = 0; i < 3; i++)
            rgb[i] = AMBER[i] * exposure;
        if (map)
            map(rgb);
        for (int i = 0; i < 3; i++)
            rgb[i] = 255 * srgb_of_light(CLAMP(rgb[i], 0, 1));
        g_auto(Picture) picture =
            render(daemon, "id=amber&width=4&tonemap=%s&exposure=%.9f", name, exposure);
        check_pixel(&picture, 1, 1, rgb, 0.7);
    }
}

static void tone_maps_follow_their_definitions(void **state) {
    upload_light(*state, "amber", amber_light, 8);
    check_tone_map(*state, "", khronos_neutral);
    check_tone_map(*state, "aces", hill_aces);
    check_tone_map(*state, "agx", agx);
    check_tone_map(*state, "none", NULL);
}

static void an_8_bit_sky_is_never_tone_mapped(void **state) {
    check_alike(render(*state, "id=smooth&width=64&color_space=linear&tonemap=aces"),
                render(*state, "id=smooth&width=64"), 60, "linear and untinted");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_materials_match_the_reference),
        cmocka_unit_test(no_exposure_is_black_and_a_huge_one_white),
        cmocka_unit_test(no_sky_is_only_the_background),
        cmocka_unit_test(hdr_output_is_linear_and_not_tone_mapped),
        cmocka_unit_test(the_widest_and_tallest_pictures_are_drawn_whole),
        cmocka_unit_test(tone_maps_follow_their_definitions),
        cmocka_unit_test(an_8_bit_sky_is_never_tone_mapped),
    };
    return cmocka_run_group_tests(tests, smooth_daemon_setup, daemon_teardown);
}
