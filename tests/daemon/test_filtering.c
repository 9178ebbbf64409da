// How texels become pixels: shrunk, magnified, and across the cube's edges.
#include <math.h>

#include "tests/support/scenes.h"

enum { FINE = 512, COARSE = 8 };

// A number that is fixed within each texel of faces of this size, and unlike its neighbours'.
static uint32_t texel_hash(const double direction[3], int size) {
    double major = fmax(fabs(direction[0]), fmax(fabs(direction[1]), fabs(direction[2])));
    uint32_t hash = 1;
    for (int axis = 0; axis < 3; axis++) {
        hash = (hash + (uint32_t)((direction[axis] / major + 1) * size / 2)) * 0x9E3779B1u;
        hash ^= hash >> 15;
    }
    return hash;
}

static void stars(const double direction[3], double rgb[3]) {
    uint32_t hash = texel_hash(direction, FINE);
    rgb[0] = rgb[1] = rgb[2] = hash % 61 ? 0 : (155 + (hash >> 16) % 101) / 255.0;
}

static void fine_noise(const double direction[3], double rgb[3]) {
    rgb[0] = rgb[1] = rgb[2] = texel_hash(direction, FINE) >> 31;
}

static void pixel_art(const double direction[3], double rgb[3]) {
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = (texel_hash(direction, COARSE) >> 8 * channel & 255) / 255.0;
}

static int setup(void **state) {
    daemon_setup(state);
    upload_sky(*state, "stars?arrange=names", stars, FINE, NULL);
    upload_sky(*state, "noise?arrange=names", fine_noise, FINE, NULL);
    upload_sky(*state, "art?arrange=names", pixel_art, COARSE, NULL);
    return 0;
}

// Frees the picture.
static double mean_light(Picture picture) {
    double sum = 0;
    for (int i = 0; i < picture.width * picture.height; i++)
        sum += light_of_srgb(picture.rgba[4 * i] / 255.0);
    sum /= picture.width * picture.height;
    picture_free(&picture);
    return sum;
}

static void starlight_is_kept_at_any_size(void **state) {
    Scene scene = {256, 256, .yaw = 35, .pitch = 20};
    double expected = mean_light(reference_picture(stars, &scene, 4));
    const int sizes[] = {16, 37, 64, 100, 160, 256, 500, 1024};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        scene.width = scene.height = sizes[i];
        double kept = mean_light(render_scene(*state, &scene, "id=stars")) / expected;
        check(kept > 0.9 && kept < 1.25, "at %d pixels, %.2f of the light is kept", sizes[i], kept);
    }
}

static void small_pictures_come_closer_than_point_samples(void **state) {
    const Scene scene = {64, 64, .yaw = 35, .pitch = 20};
    g_auto(Picture) truth = reference_picture(stars, &scene, 12);
    g_auto(Picture) points = reference_picture(stars, &scene, 1);
    g_auto(Picture) plain = render_scene(*state, &scene, "id=stars");
    g_auto(Picture) better = render_scene(*state, &scene, "id=stars&samples=4");
    g_auto(Picture) best = render_scene(*state, &scene, "id=stars&samples=16");
    double gains[] = {picture_psnr(&plain, &truth) - picture_psnr(&points, &truth),
                      picture_psnr(&better, &truth) - picture_psnr(&plain, &truth),
                      picture_psnr(&best, &truth) - picture_psnr(&better, &truth)};
    check(gains[0] > 6 && gains[1] > 2 && gains[2] > 2, "gains of %.1f, %.1f and %.1f dB", gains[0],
          gains[1], gains[2]);
}

static void no_projection_sparkles(void **state) {
    const Scene scenes[] = {
        {32, 32, .yaw = 45, .pitch = 35},   {24, 24, .fov = 165},
        {96, 48, .projection = "equirect"}, {96, 72, .projection = "cross"},
        {48, 48, .projection = "planet"},   {48, 48, .projection = "ball"},
    };
    for (const Scene *scene = scenes; scene < scenes + G_N_ELEMENTS(scenes); scene++) {
        g_autofree char *query = scene_query(scene);
        check_alike(render_scene(*state, scene, "id=noise&background=000000"),
                    reference_picture(fine_noise, scene, 20), scene->fov > 90 ? 24 : 28, query);
    }
}

static void a_cross_gives_the_faces_back_exactly(void **state) {
    const char *const ids[] = {"id=noise", "id=noise&color_space=linear",
                               "id=noise&filter=nearest"};
    const Scene cross = {4 * FINE, 3 * FINE, .projection = "cross"};
    g_auto(Picture) expected = reference_picture(fine_noise, &cross, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        g_auto(Picture) actual = render_scene(*state, &cross, ids[i]);
        check(isinf(picture_psnr(&actual, &expected)), "%s is not exact", ids[i]);
    }
    const Scene small = {4 * COARSE, 3 * COARSE, .projection = "cross"};
    check_alike(render_scene(*state, &small, "id=art"), reference_picture(pixel_art, &small, 1),
                IDENTICAL, "every colour");
}

static void nearest_is_crisp_when_magnified(void **state) {
    const Scene scenes[] = {
        {200, 200, .yaw = 41, .pitch = 33, .roll = 3},
        {200, 200, .yaw = 41, .pitch = 33, .projection = "planet"},
    };
    for (const Scene *scene = scenes; scene < scenes + G_N_ELEMENTS(scenes); scene++)
        check_alike(render_scene(*state, scene, "id=art&filter=nearest"),
                    reference_picture(pixel_art, scene, 1), 45, "nearest");
}

static void nearest_changes_nothing_when_shrunk(void **state) {
    check_alike(render(*state, "id=noise&width=100&yaw=10&filter=nearest"),
                render(*state, "id=noise&width=100&yaw=10"), IDENTICAL, "shrunk");
}

static int largest_axis(const Scene *scene, int x, int y) {
    double d[3];
    scene_direction(scene, x + 0.5, y + 0.5, d);
    int axis = fabs(d[1]) > fabs(d[0]);
    return fabs(d[2]) > fabs(d[axis]) ? 2 : axis;
}

static void check_no_step_at_edges(const Daemon *daemon, const Scene *scene) {
    g_auto(Picture) picture = render_scene(daemon, scene, "id=tiny");
    int steps[2] = {0}; // the largest within a face, and across an edge
    for (int y = 1; y < scene->height; y++) {
        for (int x = 1; x < scene->width; x++) {
            int *step = &steps[largest_axis(scene, x, y) != largest_axis(scene, x - 1, y - 1)];
            for (int i = 0; i < 3; i++)
                *step = MAX(*step, abs(picture_at(&picture, x, y)[i] -
                                       picture_at(&picture, x - 1, y - 1)[i]));
        }
    }
    check(steps[1] > 0 && steps[1] <= steps[0], "%d across an edge, %d within a face", steps[1],
          steps[0]);
}

static void no_edge_shows_at_any_corner_of_a_tiny_sky(void **state) {
    upload_sky(*state, "tiny", smooth_sky, COARSE, NULL);
    for (int corner = 0; corner < 8; corner++)
        check_no_step_at_edges(*state, &(Scene){64, 64, .yaw = 45 + 90 * corner,
                                                .pitch = corner < 4 ? 35.26 : -35.26, .fov = 30});
}

static void faces_of_any_size_are_read_rightly_at_every_level(void **state) {
    const int sizes[] = {33, 100, 301};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *id = g_strdup_printf("id=odd%d", sizes[i]);
        upload_sky(*state, id + strlen("id="), smooth_sky, sizes[i], NULL);
        for (int height = 48; height <= 384; height *= 2) {
            const Scene scene = {2 * height, height, .projection = "equirect"};
            check_alike(render_scene(*state, &scene, id), reference_picture(smooth_sky, &scene, 1),
                        SMOOTH_PSNR, id);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starlight_is_kept_at_any_size),
        cmocka_unit_test(small_pictures_come_closer_than_point_samples),
        cmocka_unit_test(no_projection_sparkles),
        cmocka_unit_test(a_cross_gives_the_faces_back_exactly),
        cmocka_unit_test(nearest_is_crisp_when_magnified),
        cmocka_unit_test(nearest_changes_nothing_when_shrunk),
        cmocka_unit_test(no_edge_shows_at_any_corner_of_a_tiny_sky),
        cmocka_unit_test(faces_of_any_size_are_read_rightly_at_every_level),
    };
    return cmocka_run_group_tests(tests, setup, daemon_teardown);
}
