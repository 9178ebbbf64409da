// Resampling an equirectangular panorama into faces.
#include <math.h>

#include "tests/support/assembling.h"
#include "tests/support/formats.h"

enum { HALF_LIGHT = 188 }; // between black and white

static void resample(Trial *trial, const Picture *panorama) {
    trial_add(trial, "", "panorama.png", picture_to_png(panorama));
    check_ok(trial_run(trial), trial->error);
    assert_int_equal(trial->arrangement.layout, LAYOUT_EQUIRECT);
}

// A line at the wrap or a pole would be too few texels to move a mean, so each one is checked.
static void check_every_texel(const Trial *trial, SkyFunction *sky, int tolerance) {
    for (Face face = 0; face < FACE_COUNT; face++) {
        g_auto(Picture) got = trial_face(trial, face);
        g_auto(Picture) expected = picture_of_face(sky, face, got.width);
        for (int i = 0; i < 4 * got.width * got.height; i++)
            check(abs(got.rgba[i] - expected.rgba[i]) <= tolerance, "%s of %d at %d,%d: %d, not %d",
                  face_name(face), got.width, i / 4 % got.width, i / 4 / got.width, got.rgba[i],
                  expected.rgba[i]);
    }
}

static void every_texel_is_the_sky_in_its_direction(void **state) {
    (void)state;
    const struct {
        int width, height, face_size;
        Layout layout;
    } cases[] = {{512, 256, 128, LAYOUT_AUTO},     {524, 262, 131, LAYOUT_AUTO},
                 {401, 200, 100, LAYOUT_AUTO},     {398, 201, 99, LAYOUT_AUTO},
                 {400, 130, 100, LAYOUT_EQUIRECT}, {300, 700, 75, LAYOUT_EQUIRECT}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Picture) panorama = picture_of_panorama(smooth_sky, cases[i].width, cases[i].height);
        g_auto(Trial) trial = {.options.layout = cases[i].layout};
        resample(&trial, &panorama);
        assert_int_equal(trial.cube.size, cases[i].face_size);
        check_every_texel(&trial, smooth_sky, 2);
    }
}

static void every_flat_color_is_kept_at_any_size(void **state) {
    (void)state;
    for (int value = 0; value < 256; value++) {
        g_auto(Picture) panorama = picture_new(1 + value % 37, 1 + value % 23);
        picture_fill(&panorama, value, 255 - value, 0);
        g_auto(Trial) trial = {.options.layout = LAYOUT_EQUIRECT};
        resample(&trial, &panorama);
        for (size_t i = 0; i < cube_bytes(trial.cube.size) / sizeof(Texel); i++)
            assert_memory_equal(&trial.cube.texels[i], panorama.rgba, sizeof(Texel));
    }
}

static void stripes_that_meet_at_a_pole_become_their_mean_light(void **state) {
    (void)state;
    g_auto(Picture) panorama = picture_new(1024, 512);
    for (int i = 0; i < panorama.width * panorama.height; i += 2)
        memset(panorama.rgba + 4 * i, 255, 3);
    g_auto(Trial) trial = {0};
    resample(&trial, &panorama);
    for (Face cap = FACE_UP; cap <= FACE_DOWN; cap++) {
        g_auto(Picture) face = trial_face(&trial, cap);
        for (int y = 88; y < 168; y++)
            for (int x = 88; x < 168; x++)
                assert_in_range(*picture_at(&face, x, y), HALF_LIGHT - 2, HALF_LIGHT + 2);
    }
}

// The integral of red light over the sphere.
static double light_in_cube(const Cube *cube) {
    double sum = 0;
    for (int i = 0; i < FACE_COUNT * cube->size * cube->size; i++) {
        double s = (2 * (i % cube->size) + 1.0) / cube->size - 1;
        double t = (2 * (i / cube->size % cube->size) + 1.0) / cube->size - 1;
        float light[4];
        texels_to_light(&cube->texels[i], 1, cube->hdr, light);
        sum += light[0] * pow(1 + s * s + t * t, -1.5) * 4 / (cube->size * cube->size);
    }
    return sum;
}

static void starlight_is_kept(void **state) {
    (void)state;
    enum { WIDTH = 1024, HEIGHT = 512 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(Picture) panorama = picture_new(WIDTH, HEIGHT);
    double light = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i += g_rand_int_range(random, 1, 200)) {
        int y = i / WIDTH;
        memset(panorama.rgba + 4 * i, 255, 3);
        light += sin(M_PI * (y + 0.5) / HEIGHT) * (M_PI / HEIGHT) * (2 * M_PI / WIDTH);
    }
    g_auto(Trial) bytes = {0}, hdr = {0};
    resample(&bytes, &panorama);
    assert_float_equal(light_in_cube(&bytes.cube) / light, 1, 0.04);
    g_auto(LightPicture) linear = light_of_picture(&panorama);
    trial_add(&hdr, "", "stars.hdr", light_to_radiance(&linear, (RadianceOptions){0}));
    check_ok(trial_run(&hdr), hdr.error);
    assert_float_equal(light_in_cube(&hdr.cube) / light, 1, 0.02);
}

static void an_hdr_panorama_gives_hdr_faces(void **state) {
    (void)state;
    g_auto(Picture) panorama = picture_of_panorama(smooth_sky, 400, 200);
    g_auto(LightPicture) light = light_of_picture(&panorama);
    g_auto(Trial) trial = {0};
    trial_add(&trial, "", "sky.exr", light_to_float_exr(&light, (FloatExrOptions){0}));
    check_ok(trial_run(&trial), trial.error);
    assert_true(trial.cube.hdr);
    check_every_texel(&trial, smooth_sky, 3);
}

static void a_phones_panorama_is_judged_once_upright(void **state) {
    (void)state;
    g_auto(Picture) panorama = picture_of_panorama(smooth_sky, 256, 128);
    g_auto(Faces) faces = faces_of_sky(smooth_sky, 64);
    for (int orientation = 3; orientation <= 6; orientation += 3) {
        g_auto(Trial) trial = {0};
        trial_add(&trial, "", "phone.jpg", picture_to_turned_jpeg(&panorama, orientation));
        check_assembles_to(&trial, &faces, 40);
    }
}

static void one_past_the_limit_is_refused(void **state) {
    (void)state;
    g_auto(Picture) panorama = picture_new(128, 64);
    g_auto(Trial) trial = {.options.max_panorama = 128};
    resample(&trial, &panorama);
    trial.options.max_panorama = 126;
    check_trial_refused(&trial, ERROR_TOO_LARGE, "panorama.png",
                        "is 128x64, but a panorama may be at most 126x63");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_texel_is_the_sky_in_its_direction),
        cmocka_unit_test(every_flat_color_is_kept_at_any_size),
        cmocka_unit_test(stripes_that_meet_at_a_pole_become_their_mean_light),
        cmocka_unit_test(starlight_is_kept),
        cmocka_unit_test(an_hdr_panorama_gives_hdr_faces),
        cmocka_unit_test(a_phones_panorama_is_judged_once_upright),
        cmocka_unit_test(one_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
