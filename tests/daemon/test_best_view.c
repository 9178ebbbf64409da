#include <math.h>

#include "tests/support/check.h"
#include "tests/support/daemon.h"

// Blue over brown, with a white sun behind and to the left, 20 degrees up.
static void sunny_sky(const double direction[3], double rgb[3]) {
    static const double sun[3] = {-0.7198, 0.3420, 0.6040};
    static const double blue[3] = {0.25, 0.4, 0.65}, brown[3] = {0.35, 0.25, 0.15};
    double nearness = direction[0] * sun[0] + direction[1] * sun[1] + direction[2] * sun[2];
    for (int i = 0; i < 3; i++)
        rgb[i] = nearness > 0.998 ? 1 : direction[1] > 0 ? blue[i] : brown[i];
}

static void dim_sky(const double direction[3], double rgb[3]) {
    (void)direction;
    rgb[0] = 0x20 / 255.0;
    rgb[1] = 0x40 / 255.0;
    rgb[2] = 0x60 / 255.0;
}

typedef struct {
    double x, y; // 0 to 1, from the top left
} Spot;

static Spot find_sun(const Picture *picture) {
    double across = 0, down = 0, count = 0;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            if (picture_at(picture, x, y)[0] > 200) {
                across += x + 0.5;
                down += y + 0.5;
                count++;
            }
    check(count > 0, "the sun is not in the picture");
    return (Spot){across / count / picture->width, down / count / picture->height};
}

static bool is_ground(const Picture *picture, int x, double down) {
    const uint8_t *pixel = picture_at(picture, x, (int)(down * picture->height));
    return pixel[0] > pixel[2] + 20;
}

static int setup(void **state) {
    daemon_setup(state);
    upload_sky(*state, "sunny", sunny_sky, 128, NULL);
    upload_sky(*state, "dim", dim_sky, 16, NULL);
    return 0;
}

static void presets_show_the_sun_over_a_low_level_horizon(void **state) {
    static const char *const presets[] = {"godot", "unity-card", "sketchfab"};
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++) {
        g_auto(Picture) picture = render(*state, "id=sunny&preset=%s", presets[i]);
        Spot sun = find_sun(&picture);
        double off_centre = fabs(sun.x - 0.5);
        check(off_centre > 0.08 && off_centre < 0.3 && sun.y > 0.2 && sun.y < 0.65,
              "%s has the sun at %g, %g", presets[i], sun.x, sun.y);
        for (int x = 0; x < picture.width; x++)
            assert_true(!is_ground(&picture, x, 0.6) && is_ground(&picture, x, 0.95));
    }
}

static void the_record_names_the_view_that_is_drawn(void **state) {
    g_auto(Response) record = http_get(*state, "/skyboxes/sunny");
    const cJSON *view = json_get(record.json, "best_view");
    int yaw, pitch;
    assert_true(json_get_int(view, "yaw", -155, -105, &yaw));
    assert_true(json_get_int(view, "pitch", 6, 24, &pitch));
    g_auto(Picture) best = render(*state, "id=sunny&look=best");
    g_auto(Picture) named = render(*state, "id=sunny&yaw=%d&pitch=%d", yaw, pitch);
    assert_true(isinf(picture_psnr(&best, &named)));
}

static void the_view_follows_a_turned_sky(void **state) {
    static const char *const turns[] = {"rotation=77", "orientation=0,0.6,0,0.8",
                                        "rotation=-200&orientation=0,-3,0,1"};
    g_auto(Picture) unturned = render(*state, "id=sunny&look=best");
    for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
        g_auto(Picture) turned = render(*state, "id=sunny&look=best&%s", turns[i]);
        check(picture_psnr(&unturned, &turned) > 50, "%s moves the picture", turns[i]);
    }
}

// The camera stays level while the sky tips, so only the middle of the picture stays put.
static void the_view_follows_a_tipped_sky(void **state) {
    upload_sky(*state, "smooth", smooth_sky, 64, NULL);
    const char *query = "id=smooth&look=best&width=9&fov=1";
    g_auto(Picture) upright = render(*state, "%s", query);
    g_auto(Picture) tipped = render(*state, "%s&rotation=40&orientation=0.3,-0.2,0.5,0.7", query);
    for (int i = 0; i < 3; i++)
        assert_in_range(abs(picture_at(&upright, 4, 4)[i] - picture_at(&tipped, 4, 4)[i]), 0, 1);
}

static void a_plain_sky_has_its_own_colour_as_its_average(void **state) {
    g_auto(Response) record = http_get(*state, "/skyboxes/dim");
    assert_string_equal(json_get_text(record.json, "average_color"), "#204060");
}

// One stop up from 0x60 is 133 in sRGB.
static void auto_exposure_lifts_a_dim_sky_alike_in_both_colour_spaces(void **state) {
    g_auto(Picture) gamma = render(*state, "id=dim&width=4&exposure=auto");
    g_auto(Picture) linear = render(*state, "id=dim&width=4&exposure=auto&color_space=linear");
    assert_in_range(picture_at(&gamma, 0, 0)[2], 131, 135);
    assert_in_range(picture_at(&linear, 0, 0)[2], 131, 135);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_show_the_sun_over_a_low_level_horizon),
        cmocka_unit_test(the_record_names_the_view_that_is_drawn),
        cmocka_unit_test(the_view_follows_a_turned_sky),
        cmocka_unit_test(the_view_follows_a_tipped_sky),
        cmocka_unit_test(a_plain_sky_has_its_own_colour_as_its_average),
        cmocka_unit_test(auto_exposure_lifts_a_dim_sky_alike_in_both_colour_spaces),
    };
    return cmocka_run_group_tests(tests, setup, daemon_teardown);
}
