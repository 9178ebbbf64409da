#include "tests/support/scenes.h"

#include "tests/support/formats.h"

int smooth_daemon_setup(void **state) {
    daemon_setup(state);
    upload_sky(*state, "smooth", smooth_sky, SMOOTH_FACE_SIZE, NULL);
    return 0;
}

Picture render_scene(const Daemon *daemon, const Scene *scene, const char *more) {
    g_autofree char *query = scene_query(scene);
    return render(daemon, "%s&%s", query, more);
}

void check_smooth_scene(const Daemon *daemon, const Scene *scene) {
    g_autofree char *query = scene_query(scene);
    check_alike(render_scene(daemon, scene, "id=smooth&background=000000"),
                reference_picture(smooth_sky, scene, 1), SMOOTH_PSNR, query);
}

void upload_light(const Daemon *daemon, const char *id, SkyFunction *light, int size) {
    const Scene cross = {4 * size, 3 * size, .projection = "cross"};
    g_auto(LightPicture) picture = {cross.width, cross.height, g_new0(float, 36 * size * size)};
    for (int y = 0; y < cross.height; y++) {
        for (int x = 0; x < cross.width; x++) {
            double direction[3], rgb[3] = {0};
            if (scene_direction(&cross, x + 0.5, y + 0.5, direction))
                light(direction, rgb);
            for (int channel = 0; channel < 3; channel++)
                light_at(&picture, x, y)[channel] = (float)rgb[channel];
        }
    }
    AUTO_BUFFER Buffer file = light_to_float_exr(&picture, (FloatExrOptions){0});
    g_autofree char *target = g_strdup_printf("/skyboxes/%s?layout=hcross&arrange=names", id);
    check_status(http_request(daemon, "PUT", target, NULL, buffer_bytes(&file)), 201);
}
