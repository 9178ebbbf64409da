// Where the camera looks: its angles, and engines' own matrices.
#include <math.h>

#include "tests/support/scenes.h"

enum { WIDTH = 96, HEIGHT = 64 };

// In OpenGL's memory order.
typedef struct {
    double at[16];
} Matrix;

static const Scene turned = {WIDTH, HEIGHT, .yaw = 40, .pitch = -25, .roll = 15, .fov = 70};

// The world-to-camera matrix of the scene's angles, from a camera far from the origin.
static Matrix view_matrix(const Scene *scene) {
    Matrix view = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 120, -3000, 45, 1}};
    for (int column = 0; column < 3; column++) {
        turn_vector(view.at + 4 * column, 1, scene->yaw);
        turn_vector(view.at + 4 * column, 0, -scene->pitch);
        turn_vector(view.at + 4 * column, 2, scene->roll);
    }
    return view;
}

// As gluPerspective() makes it, from 1 to 101.
static Matrix proj_matrix(const Scene *scene) {
    double focal = 1 / tan(scene->fov * M_PI / 360), aspect = (double)scene->width / scene->height;
    return (Matrix){{focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, -1.02, -1, 0, 0, -2.02, 0}};
}

static Matrix negate_row(Matrix matrix, int row) {
    for (int column = 0; column < 4; column++)
        matrix.at[4 * column + row] *= -1;
    return matrix;
}

static Matrix negate_column(Matrix matrix, int column) {
    for (int row = 0; row < 4; row++)
        matrix.at[4 * column + row] *= -1;
    return matrix;
}

static char *matrix_text(Matrix matrix) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < 16; i++)
        g_string_append_printf(text, "%s%.9f", i ? "," : "", matrix.at[i]);
    return g_string_free(text, false);
}

static Picture render_matrices(void **state, Matrix view, Matrix proj, const char *more) {
    g_autofree char *view_text = matrix_text(view), *proj_text = matrix_text(proj);
    return render(*state, "id=smooth&width=%d&height=%d&view=%s&proj=%s&%s", WIDTH, HEIGHT,
                  view_text, proj_text, more);
}

static void check_shows_turned(void **state, Matrix view, Matrix proj, const char *engine) {
    check_alike(render_matrices(state, view, proj, engine),
                reference_picture(smooth_sky, &turned, 1), SMOOTH_PSNR, engine);
}

static void random_cameras_match_the_reference(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 60; i++) {
        int width = g_rand_int_range(random, 48, 160), height = g_rand_int_range(random, 48, 160);
        Scene scene = random_scene(random, width, height);
        check_smooth_scene(*state, &scene);
    }
}

static void any_shape_of_picture_is_drawn_whole(void **state) {
    const Scene scenes[] = {
        {1, 1, .fov = 1},      {2, 3, .fov = 2},       {1, 700, .fov = 90},
        {2051, 1, .fov = 0.1}, {1027, 301, .fov = 30}, // several strips
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++)
        check_smooth_scene(*state, &scenes[i]);
}

static void extreme_angles_are_still_right(void **state) {
    check_smooth_scene(*state, &(Scene){64, 64, .yaw = 33, .fov = 0.000001});
    check_smooth_scene(*state, &(Scene){64, 64, .pitch = 90, .rotation = 3600.5});
    check_smooth_scene(*state, &(Scene){512, 512, .yaw = 20, .pitch = 5, .fov = 170});
}

static void rotation_looks_the_same_as_yaw(void **state) {
    check_alike(render(*state, "id=smooth&width=64&pitch=20&rotation=75"),
                render(*state, "id=smooth&width=64&pitch=20&yaw=75"), 60, "rotation");
}

static void each_engine_shows_the_same_view(void **state) {
    Matrix view = view_matrix(&turned), proj = proj_matrix(&turned);
    Matrix left_handed = negate_column(view, 2);
    check_shows_turned(state, view, proj, "engine=opengl");
    check_shows_turned(state, view, negate_row(proj, 1), "engine=vulkan");
    check_shows_turned(state, left_handed, proj, "engine=unity");
    check_shows_turned(state, left_handed, proj, "engine=xna");
    check_shows_turned(state, negate_row(left_handed, 2), negate_column(proj, 2),
                       "engine=direct3d");
}

static void depth_and_scale_change_nothing(void **state) {
    Matrix view = view_matrix(&turned), infinite = proj_matrix(&turned), reversed = infinite;
    infinite.at[10] = -1, infinite.at[14] = -2;
    reversed.at[10] = 0, reversed.at[14] = 0.1;
    check_shows_turned(state, view, infinite, "");
    check_shows_turned(state, view, reversed, "");
    for (int i = 0; i < 12; i++)
        view.at[i] *= 0.001;
    check_shows_turned(state, view, infinite, "");
}

static void an_off_centre_proj_shows_a_part_of_a_wider_view(void **state) {
    Scene wider = turned;
    wider.width *= 2, wider.height *= 2;
    g_auto(Picture) whole = reference_picture(smooth_sky, &wider, 1);
    Picture top_right = picture_new(WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        memcpy(picture_at(&top_right, 0, y), picture_at(&whole, WIDTH, y), 4 * WIDTH);
    Matrix proj = proj_matrix(&turned);
    proj.at[0] *= 2, proj.at[5] *= 2, proj.at[8] = proj.at[9] = 1;
    check_alike(render_matrices(state, view_matrix(&turned), proj, ""), top_right, SMOOTH_PSNR,
                "off centre");
}

static void sky_in_a_lake(const double direction[3], double rgb[3]) {
    smooth_sky((double[]){direction[0], -direction[1], direction[2]}, rgb);
}

static void a_mirrored_view_gives_the_mirrored_picture(void **state) {
    check_alike(
        render_matrices(state, negate_column(view_matrix(&turned), 1), proj_matrix(&turned), ""),
        reference_picture(sky_in_a_lake, &turned, 1), SMOOTH_PSNR, "mirrored");
}

static const Matrix orthographic = {{0.1, 0, 0, 0, 0, 0.2, 0, 0, 0, 0, -0.01, 0, 0, 0, -1, 1}};

static void an_orthographic_camera_falls_back_to_45_degrees(void **state) {
    Scene scene = turned;
    scene.projection = "ortho";
    check_smooth_scene(*state, &scene);
    check_alike(render_matrices(state, view_matrix(&scene), orthographic, ""),
                reference_picture(smooth_sky, &scene, 1), SMOOTH_PSNR, "an orthographic proj");
}

static void transform(const Matrix *matrix, const double in[4], double out[4]) {
    for (int row = 0; row < 4; row++) {
        const double *m = matrix->at + row;
        out[row] = m[0] * in[0] + m[4] * in[1] + m[8] * in[2] + m[12] * in[3];
    }
}

// Where the WeChat engine's skybox vertex shader sends a point of its box, in clip space.
static void wechat_vertex(const double box[3], double radians, Matrix view, Matrix proj,
                          double clip[4]) {
    double rotated[4] = {cos(radians) * box[0] - sin(radians) * box[2], box[1],
                         sin(radians) * box[0] + cos(radians) * box[2], 1};
    view.at[12] = view.at[13] = view.at[14] = 0;
    double seen[4], focal = 1 / tan(M_PI / 8);
    transform(&view, rotated, seen);
    normalise_vector(seen);
    if (fabs(proj.at[15]) >= 1e-4)
        proj = (Matrix){{focal, 0, 0, 0, 0, focal, 0, 0, 0, 0, -1, -1, 0, 0, 0, 0}};
    transform(&proj, seen, clip);
}

static void check_wechat_vertices(void **state, Matrix proj) {
    const double radians = 0.7;
    Matrix view = negate_column(view_matrix(&turned), 2);
    g_autofree char *more = g_strdup_printf("engine=unity&rotation=%f", radians * 180 / M_PI);
    g_auto(Picture) picture = render_matrices(state, view, proj, more);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int seen = 0; seen < 200;) {
        double box[3], clip[4], rgb[3];
        for (int axis = 0; axis < 3; axis++)
            box[axis] = g_rand_double_range(random, -1, 1);
        wechat_vertex(box, radians, view, proj, clip);
        if (fabs(clip[0]) >= clip[3] || fabs(clip[1]) >= clip[3])
            continue;
        normalise_vector(box); // its pixel shader looks the cubemap up at this very point
        smooth_sky((double[]){box[0], box[1], -box[2]}, rgb);
        check_pixel(&picture, (int)((1 + clip[0] / clip[3]) * WIDTH / 2),
                    (int)((1 - clip[1] / clip[3]) * HEIGHT / 2),
                    (double[]){255 * rgb[0], 255 * rgb[1], 255 * rgb[2]}, 4);
        seen++;
    }
}

static void the_wechat_vertex_shader_agrees(void **state) {
    check_wechat_vertices(state, proj_matrix(&turned));
    check_wechat_vertices(state, orthographic);
}

static void one_side_keeps_the_shape_of_proj(void **state) {
    g_autofree char *proj = matrix_text(proj_matrix(&turned));
    g_auto(Picture) picture = render(*state, "id=smooth&width=%d&proj=%s", WIDTH, proj);
    assert_int_equal(picture.height, HEIGHT);
}

static void a_matrix_that_makes_no_camera_is_refused(void **state) {
    check_problem(http_get(*state, "/render?view=1,0,0,0,2,0,0,0,0,1,1,0,0,0,0,1"), 400,
                  "bad_parameter", "view", "no inverse");
    check_problem(http_get(*state, "/render?proj=0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0"), 400,
                  "bad_parameter", "proj", "no inverse");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cameras_match_the_reference),
        cmocka_unit_test(any_shape_of_picture_is_drawn_whole),
        cmocka_unit_test(extreme_angles_are_still_right),
        cmocka_unit_test(rotation_looks_the_same_as_yaw),
        cmocka_unit_test(each_engine_shows_the_same_view),
        cmocka_unit_test(depth_and_scale_change_nothing),
        cmocka_unit_test(an_off_centre_proj_shows_a_part_of_a_wider_view),
        cmocka_unit_test(a_mirrored_view_gives_the_mirrored_picture),
        cmocka_unit_test(an_orthographic_camera_falls_back_to_45_degrees),
        cmocka_unit_test(the_wechat_vertex_shader_agrees),
        cmocka_unit_test(one_side_keeps_the_shape_of_proj),
        cmocka_unit_test(a_matrix_that_makes_no_camera_is_refused),
    };
    return cmocka_run_group_tests(tests, smooth_daemon_setup, daemon_teardown);
}
