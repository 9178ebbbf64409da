#include "tests/support/reference.h"

#include <math.h>

#include "tests/support/check.h"

enum { X, Y, Z, W };

double light_of_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double srgb_of_light(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

void turn_vector(double vector[3], int axis, double degrees) {
    double *a = &vector[(axis + 1) % 3], *b = &vector[(axis + 2) % 3], old_a = *a;
    double sine = sin(degrees * M_PI / 180), cosine = cos(degrees * M_PI / 180);
    *a = cosine * old_a - sine * *b;
    *b = sine * old_a + cosine * *b;
}

void normalise_vector(double vector[3]) {
    double length = hypot(vector[X], hypot(vector[Y], vector[Z]));
    for (int axis = 0; axis < 3; axis++)
        vector[axis] /= length;
}

static double squared_length(const double q[4]) {
    return q[X] * q[X] + q[Y] * q[Y] + q[Z] * q[Z] + q[W] * q[W];
}

// By the transpose of the quaternion's matrix.
static void undo_orientation(const double q[4], double vector[3]) {
    double s = 2 / squared_length(q), x = q[X], y = q[Y], z = q[Z], w = q[W];
    const double matrix[3][3] = {
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)},
    };
    double old[3] = {vector[X], vector[Y], vector[Z]};
    for (int i = 0; i < 3; i++)
        vector[i] = matrix[X][i] * old[X] + matrix[Y][i] * old[Y] + matrix[Z][i] * old[Z];
}

static bool set_ray(double ray[3], double x, double y, double z) {
    ray[X] = x, ray[Y] = y, ray[Z] = z;
    return true;
}

// Each cell is the front face, turned. The position is in cells.
static bool cross_ray(double x, double y, double ray[3]) {
    int column = (int)x, row = (int)y;
    set_ray(ray, 2 * (x - column) - 1, 1 - 2 * (y - row), -1);
    turn_vector(ray, X, 90 * (1 - row));
    turn_vector(ray, Y, 90 * (1 - column));
    return row == 1 || column == 1;
}

// The ray that is `angle` from an axis and leans towards (u, v), with that axis last.
static void lean(double u, double v, double angle, double ray[3]) {
    double bearing = atan2(v, u);
    set_ray(ray, sin(angle) * cos(bearing), sin(angle) * sin(bearing), cos(angle));
}

static bool camera_ray(const Scene *scene, double x, double y, double ray[3]) {
    double width = scene->width, height = scene->height;
    double u = 2 * x / width - 1, v = 1 - 2 * y / height;
    double radius = hypot(u * width, v * height) / fmin(width, height);
    if (!scene->projection) {
        double t = tan((scene->fov > 0 ? scene->fov : 60) * M_PI / 360);
        return set_ray(ray, u * t * width / height, v * t, -1);
    }
    if (g_str_equal(scene->projection, "ortho"))
        return set_ray(ray, u * tan(M_PI / 8), v * tan(M_PI / 8), -1);
    if (g_str_equal(scene->projection, "cross"))
        return cross_ray(4 * x / width, 3 * y / height, ray);
    if (g_str_equal(scene->projection, "equirect")) {
        set_ray(ray, 0, 0, -1);
        turn_vector(ray, X, 90 * v);
        turn_vector(ray, Y, -180 * u);
        return true;
    }
    if (g_str_equal(scene->projection, "planet")) {
        lean(u * width, v * height, 2 * atan(2 * radius), ray);
        return set_ray(ray, ray[X], -ray[Z], -ray[Y]);
    }
    lean(u * width, v * height, 2 * asin(fmin(radius, 1)), ray);
    return radius <= 1;
}

bool scene_direction(const Scene *scene, double x, double y, double direction[3]) {
    bool inside = camera_ray(scene, x, y, direction);
    turn_vector(direction, Z, -scene->roll);
    turn_vector(direction, X, scene->pitch);
    turn_vector(direction, Y, -scene->yaw);
    if (squared_length(scene->orientation) > 0)
        undo_orientation(scene->orientation, direction);
    turn_vector(direction, Y, -scene->rotation);
    normalise_vector(direction);
    return inside;
}

static double light_shown(const Scene *scene, int channel, double texel) {
    double tint = scene->exposure > 0 ? 2 * scene->tint[channel] : 1;
    double exposure = scene->exposure > 0 ? scene->exposure : 1;
    if (scene->linear)
        return fmin(1, light_of_srgb(texel) * pow(tint, 2.2) * exposure);
    return light_of_srgb(fmin(1, texel * tint * exposure));
}

static void add_sample(SkyFunction *sky, const Scene *scene, double x, double y, double light[3]) {
    double direction[3], texel[3];
    if (!scene_direction(scene, x, y, direction))
        return;
    sky(direction, texel);
    for (int channel = 0; channel < 3; channel++)
        light[channel] += light_shown(scene, channel, texel[channel]);
}

Picture reference_picture(SkyFunction *sky, const Scene *scene, int grid) {
    Picture picture = picture_new(scene->width, scene->height);
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            double light[3] = {0};
            for (int down = 0; down < grid; down++)
                for (int across = 0; across < grid; across++)
                    add_sample(sky, scene, x + (across + 0.5) / grid, y + (down + 0.5) / grid,
                               light);
            for (int channel = 0; channel < 3; channel++)
                picture_at(&picture, x, y)[channel] =
                    (uint8_t)lround(255 * srgb_of_light(light[channel] / grid / grid));
        }
    }
    return picture;
}

char *scene_query(const Scene *scene) {
    GString *query = g_string_new(NULL);
    const double *q = scene->orientation, *tint = scene->tint;
    g_string_printf(query, "width=%d&height=%d&yaw=%f&pitch=%f&roll=%f&rotation=%f", scene->width,
                    scene->height, scene->yaw, scene->pitch, scene->roll, scene->rotation);
    if (scene->projection)
        g_string_append_printf(query, "&projection=%s", scene->projection);
    else if (scene->fov > 0)
        g_string_append_printf(query, "&fov=%f", scene->fov);
    if (squared_length(q) > 0)
        g_string_append_printf(query, "&orientation=%f,%f,%f,%f", q[X], q[Y], q[Z], q[W]);
    if (scene->exposure > 0)
        g_string_append_printf(query, "&tint=%f,%f,%f&exposure=%f", tint[0], tint[1], tint[2],
                               scene->exposure);
    if (scene->linear)
        g_string_append(query, "&color_space=linear");
    return g_string_free(query, false);
}

Scene random_scene(GRand *random, int width, int height) {
    Scene scene = {.width = width, .height = height};
    scene.yaw = g_rand_double_range(random, -360, 360);
    scene.pitch = g_rand_double_range(random, -90, 90);
    scene.roll = g_rand_double_range(random, -180, 180);
    scene.fov = g_rand_double_range(random, 5, 150);
    scene.rotation = g_rand_double_range(random, -180, 180);
    for (int i = 0; i < 4; i++)
        scene.orientation[i] = g_rand_double_range(random, -2, 2);
    return scene;
}

void check_alike(Picture actual, Picture expected, double least_psnr, const char *what) {
    double psnr = picture_psnr(&actual, &expected);
    picture_free(&actual);
    picture_free(&expected);
    check(psnr >= least_psnr, "%s: %.1f dB, not %.0f", what, psnr, least_psnr);
}

void check_pixel(const Picture *picture, int x, int y, const double rgb[3], double slack) {
    const uint8_t *pixel = picture_at(picture, x, y);
    for (int channel = 0; channel < 3; channel++)
        check(fabs(pixel[channel] - rgb[channel]) <= slack,
              "the pixel at %d, %d is %d %d %d, not %.1f %.1f %.1f", x, y, pixel[0], pixel[1],
              pixel[2], rgb[0], rgb[1], rgb[2]);
}
