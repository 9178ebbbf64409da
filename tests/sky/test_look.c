// Skies are built around a subject in a known place, so where to look is known too.
#include <math.h>

#include "sky/levels.h"
#include "sky/light.h"
#include "sky/look.h"
#include "tests/support/check.h"

#define DEGREE (M_PI / 180)

typedef struct {
    double yaw, pitch, radius; // degrees
    Light light;
} Disc;

typedef struct {
    Light sky, ground;
    Disc subject;
    float cobbles; // how strongly the ground is patterned
    int size;      // 96 unless given
    bool hdr;
    bool mirrored; // the ground shows the sky, which pales towards it
} Scene;

static const Light BLUE = {0.15f, 0.3f, 0.6f}, EARTH = {0.12f, 0.1f, 0.05f}, WHITE = {1, 1, 1};

static Light scene_light(const Scene *scene, const float at[3]) {
    const Disc *disc = &scene->subject;
    double yaw = atan2f(at[0], -at[2]), pitch = atan2f(at[1], hypotf(at[0], at[2]));
    if (scene->mirrored)
        pitch = fabs(pitch);
    double nearness = sin(pitch) * sin(disc->pitch * DEGREE) +
                      cos(pitch) * cos(disc->pitch * DEGREE) * cos(yaw - disc->yaw * DEGREE);
    if (disc->radius > 0 && nearness > cos(disc->radius * DEGREE))
        return disc->light;
    if (scene->mirrored)
        return light_mix(WHITE, scene->sky, sqrt(sin(pitch)));
    if (pitch >= 0)
        return scene->sky;
    return scene->ground * (1 + scene->cobbles * (float)(sin(40 * yaw) * sin(30 * pitch)));
}

static Look look_at(Scene scene) {
    int size = scene.size ? scene.size : 96;
    g_autofree Texel *texels = g_malloc(chain_bytes(size));
    for (int i = 0; i < FACE_COUNT * size * size; i++) {
        int x = i % size, y = i / size % size;
        float direction[3];
        face_direction(i / size / size, (2.0f * x + 1) / size - 1, (2.0f * y + 1) / size - 1,
                       direction);
        Light light = scene_light(&scene, direction);
        texels_from_light((float *)&light, 1, scene.hdr, &texels[i]);
    }
    Cube top = {size, scene.hdr, texels};
    Look look;
    Error error;
    check_ok(chain_build(&top, &error) && look_find(&top, &look, &error), error);
    return look;
}

static void check_between(double value, double least, double most) {
    check(value >= least && value <= most, "%g is not from %g to %g", value, least, most);
}

// That it lies well inside a square picture. Returns how far to the side, in half widths.
static double check_framed(Look look, Disc disc) {
    double turn = (disc.yaw - look.yaw) * DEGREE, up = disc.pitch * DEGREE,
           tilt = look.pitch * DEGREE;
    double depth = (cos(up) * cos(turn) * cos(tilt) + sin(up) * sin(tilt)) * tan(30 * DEGREE);
    double x = cos(up) * sin(turn) / depth;
    double y = (sin(up) * cos(tilt) - cos(up) * cos(turn) * sin(tilt)) / depth;
    check(depth > 0 && fabs(x) < 0.7 && fabs(y) < 0.75, "looking at %g, %g misses %g, %g", look.yaw,
          look.pitch, disc.yaw, disc.pitch);
    return fabs(x);
}

static void the_sun_is_off_centre_over_a_low_horizon(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 40; i++) {
        bool hdr = i % 2;
        Disc sun = {g_rand_double_range(random, -180, 180), g_rand_double_range(random, 4, 36),
                    hdr ? 1 : 3.5, WHITE * (hdr ? 20000.0f : 1)};
        Look look =
            look_at((Scene){BLUE * 0.6f, EARTH, sun, .cobbles = 0.5f, .size = 96 + i, .hdr = hdr});
        check_between(check_framed(look, sun), 0.25, 0.65);
        check_between(look.pitch, 6, 24);
        assert_true(look.yaw == round(look.yaw) && look.pitch == round(look.pitch));
    }
}

static void a_landmark_is_found_wherever_it_stands(void **state) {
    (void)state;
    for (int yaw = -180; yaw < 180; yaw += 37) {
        Disc barn = {yaw, 5, 6, {0.5f, 0.04f, 0.03f}};
        check_framed(
            look_at((Scene){.sky = BLUE, .ground = EARTH, .cobbles = 0.8f, .subject = barn}), barn);
    }
}

static void the_horizon_stays_under_a_noon_sun_and_over_a_bright_floor(void **state) {
    (void)state;
    for (int pitch = -70; pitch <= 70; pitch += 140) {
        Disc glare = {50, pitch, 2, WHITE * 5000};
        check_between(look_at((Scene){BLUE, EARTH, glare, .cobbles = 0.9f, .hdr = true}).pitch, 6,
                      24);
    }
}

static void a_blank_ground_gets_less_room(void **state) {
    (void)state;
    check_between(look_at((Scene){.sky = BLUE, .ground = EARTH, .cobbles = 0.5f}).pitch, 6, 15);
    check_between(look_at((Scene){.sky = BLUE, .ground = EARTH}).pitch, 18, 24);
}

static void a_mirrored_sky_still_has_a_horizon(void **state) {
    (void)state;
    Disc balloon = {100, 65, 10, {0.5f, 0.04f, 0.03f}};
    check_between(look_at((Scene){.sky = BLUE, .subject = balloon, .mirrored = true}).pitch, 6, 24);
}

static void in_space_it_looks_up_or_down_at_a_planet(void **state) {
    (void)state;
    for (int pitch = -80; pitch <= 80; pitch += 40) {
        Disc planet = {2 * pitch + 10, pitch, 12, {0.5f, 0.3f, 0.1f}};
        check_framed(look_at((Scene){.subject = planet}), planet);
    }
}

static void a_plain_sky_of_any_size_is_seen_from_the_front(void **state) {
    (void)state;
    static const Light colours[] = {{0, 0, 0}, {1, 1, 1}, {1, 0.2159f, 0}};
    static const unsigned averages[] = {0x000000, 0xFFFFFF, 0xFF8000};
    for (int i = 0; i < 9; i++) {
        Light colour = colours[i % 3];
        Look look = look_at((Scene){.size = 1 + i * i, .sky = colour, .ground = colour});
        assert_true(look.yaw == 0 && isfinite(look.gain));
        assert_int_equal(look.average, averages[i % 3]);
    }
}

static void the_average_is_of_light_by_area(void **state) {
    (void)state;
    // A cap of 60 degrees is a quarter of the sphere, and a quarter of full light is 137 in sRGB.
    Look look = look_at((Scene){.subject = {30, 40, 60, {1, 0, 0}}});
    assert_in_range(look.average >> 16, 136, 138);
    assert_int_equal(look.average & 0xFFFF, 0);
}

static double exposed_sky(float scale, float sun) {
    Disc disc = {70, 20, 1, sun > 0 ? WHITE * sun : BLUE * scale};
    Look look = look_at((Scene){BLUE * scale, EARTH * scale, disc, .cobbles = 0.5f, .hdr = true});
    return light_luminance(BLUE) * scale * look.gain;
}

static void daylight_in_any_unit_is_exposed_alike_whatever_its_sun(void **state) {
    (void)state;
    for (int stops = 1; stops <= 13; stops += 3) {
        check_between(exposed_sky(exp2f(stops), 0), 0.35, 0.65);
        check_between(exposed_sky(exp2f(stops), 60000), 0.35, 0.65);
    }
}

static void night_is_visible_but_still_dark(void **state) {
    (void)state;
    for (int stops = -13; stops <= -4; stops += 3)
        check_between(exposed_sky(exp2f(stops), 0), 0.05, 0.13);
}

static void a_glow_in_the_view_does_not_turn_night_to_dusk(void **state) {
    (void)state;
    Disc town = {-60, 10, 30, {0.05f, 0.035f, 0.02f}};
    Look look = look_at((Scene){BLUE * 0.03f, EARTH * 0.01f, town, .hdr = true});
    check_between(look.yaw, -95, -25);
    check_between(light_luminance(town.light) * look.gain, 0.08, 0.2);
}

static void eight_bit_skies_are_only_lifted_a_little(void **state) {
    (void)state;
    assert_true(look_at((Scene){.sky = WHITE, .ground = EARTH}).gain == 1);
    check_between(look_at((Scene){.sky = BLUE * 0.05f}).gain, 1.5, 2);
}

static void auto_exposure_gives_the_same_light_in_either_colour_space(void **state) {
    (void)state;
    Look look = {.gain = 2};
    Material material = {.exposure = EXPOSURE_AUTO, .color_space = COLOR_SPACE_GAMMA};
    check_between(srgb_to_light(0.5f * look_exposure(&look, &material, false)) /
                      srgb_to_light(0.5f),
                  1.95, 2.05);
    assert_true(look_exposure(&look, &material, true) == 2);
    material.color_space = COLOR_SPACE_LINEAR;
    assert_true(look_exposure(&look, &material, false) == 2);
    material.exposure = 0;
    assert_true(look_exposure(&look, &material, true) == 0);
}

static void the_aim_follows_the_turned_box(void **state) {
    (void)state;
    static const struct {
        double rotation, orientation[4], yaw, pitch;
    } cases[] = {
        {0, {0, 0, 0, 1}, 90, 20},
        {30, {0, 0, 0, -3}, 60, 20},
        {-480, {0, 0, 0, 1}, -150, 20},
        {0, {0, 1, 0, 1}, 0, 20},             // a quarter turn about +Y takes right to front
        {0, {0, 0, 1e-200, 1e-200}, -90, 70}, // about +Z, right to up and up to left
        {90, {1, 0, 0, 1}, 180, 70},          // rotation takes it to front, then about +X to up
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Material material = {.rotation = cases[i].rotation};
        memcpy(material.orientation, cases[i].orientation, sizeof material.orientation);
        double yaw, pitch;
        look_aim(&(Look){.yaw = 90, .pitch = 20}, &material, &yaw, &pitch);
        check(remainder(yaw - cases[i].yaw, 360) == 0 && pitch == cases[i].pitch,
              "case %zu: %g, %g", i, yaw, pitch);
    }
}

static void a_look_survives_json_and_damage_is_noticed(void **state) {
    (void)state;
    static const char *const keys[] = {"yaw", "pitch", "gain", "average"};
    Look look = {-135, 12, (float)(1 / 3.0), 0x6F8FB4}, read;
    g_autoptr(cJSON) json = look_to_json(&look);
    assert_true(look_from_json(json, &read));
    assert_true(read.yaw == -135 && read.pitch == 12 && read.gain == look.gain);
    assert_int_equal(read.average, 0x6F8FB4);
    assert_false(look_from_json(NULL, &read));
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(cJSON) damaged = cJSON_Duplicate(json, true);
        cJSON_ReplaceItemInObject(damaged, keys[i], cJSON_CreateNumber(-1000));
        assert_false(look_from_json(damaged, &read));
        cJSON_DeleteItemFromObject(damaged, keys[i]);
        assert_false(look_from_json(damaged, &read));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sun_is_off_centre_over_a_low_horizon),
        cmocka_unit_test(a_landmark_is_found_wherever_it_stands),
        cmocka_unit_test(the_horizon_stays_under_a_noon_sun_and_over_a_bright_floor),
        cmocka_unit_test(a_blank_ground_gets_less_room),
        cmocka_unit_test(a_mirrored_sky_still_has_a_horizon),
        cmocka_unit_test(in_space_it_looks_up_or_down_at_a_planet),
        cmocka_unit_test(a_plain_sky_of_any_size_is_seen_from_the_front),
        cmocka_unit_test(the_average_is_of_light_by_area),
        cmocka_unit_test(daylight_in_any_unit_is_exposed_alike_whatever_its_sun),
        cmocka_unit_test(night_is_visible_but_still_dark),
        cmocka_unit_test(a_glow_in_the_view_does_not_turn_night_to_dusk),
        cmocka_unit_test(eight_bit_skies_are_only_lifted_a_little),
        cmocka_unit_test(auto_exposure_gives_the_same_light_in_either_colour_space),
        cmocka_unit_test(the_aim_follows_the_turned_box),
        cmocka_unit_test(a_look_survives_json_and_damage_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
