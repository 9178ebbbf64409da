#include "tests/support/traffic.h"

#include <unistd.h>

#include "tests/support/marked.h"
#include "tests/support/sockets.h"

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

void traffic_prepare(const Traffic *traffic) {
    for (int number = 0; number < traffic->skies; number++)
        marked_upload(traffic->daemon, number, 0, traffic->face_size);
}

static int any_sky(const Traffic *traffic, GRand *random) {
    return g_rand_int_range(random, 0, traffic->skies);
}

// If it was, this checks and frees the response.
static bool was_busy(Response response) {
    if (response.status != 503)
        return false;
    check_header(&response, "Retry-After", "1");
    check_problem(response, 503, "busy", NULL, "");
    g_usleep(20 * 1000);
    return true;
}

static Response get_any_view(const Traffic *traffic, int number, GRand *random) {
    static const char *const kinds[] = {"", "", "format=jpeg&quality=95", "projection=equirect"};
    static const int widths[] = {33, 64, 160, 256};
    return http_get(traffic->daemon, "/render?id=sky-%d&yaw=%d&width=%d&%s", number,
                    g_rand_int_range(random, 0, 360), PICK(random, widths), PICK(random, kinds));
}

bool traffic_picture(void *traffic, GRand *random) {
    int number = any_sky(traffic, random);
    Response response = get_any_view(traffic, number, random);
    g_usleep(((Traffic *)traffic)->pause);
    return !was_busy(response) && marked_edition(response, number) >= 0;
}

bool traffic_replacement(void *context, GRand *random) {
    const Traffic *traffic = context;
    Response response = marked_post(traffic->daemon, any_sky(traffic, random),
                                    g_rand_int_range(random, 0, MARKS), traffic->face_size);
    if (was_busy(response))
        return false;
    check_status(response, 200);
    return true;
}

// One more sky comes and goes, so each of these may find it missing.
static bool use_passing_sky(void *context, GRand *random) {
    const Traffic *traffic = context;
    int number = traffic->skies, action = g_rand_int_range(random, 0, 4);
    Response response = action == 0   ? marked_post(traffic->daemon, number, 0, 16)
                        : action == 1 ? marked_delete(traffic->daemon, number)
                                      : get_any_view(traffic, number, random);
    if (was_busy(response))
        return false;
    if (action > 1 && response.status == 200)
        return marked_edition(response, number) == 0;
    check(response.status / 100 == 2 || (action > 0 && response.status == 404), "%ld: %s",
          response.status, (const char *)response.body.data);
    response_free(&response);
    return true;
}

static bool change_material(void *context, GRand *random) {
    const Traffic *traffic = context;
    g_autofree char *target =
        g_strdup_printf("/skyboxes/sky-%d/material", any_sky(traffic, random));
    g_autofree char *material = g_strdup_printf("{\"rotation\": %f}", g_rand_double(random));
    check_status(http_request(traffic->daemon, "PUT", target, NULL, bytes_of_text(material)), 200);
    return true;
}

static bool look_around(void *traffic, GRand *random) {
    static const char *const targets[] = {"/skyboxes", "/skyboxes/sky-0", "/metrics", "/healthz"};
    check_status(http_get(((Traffic *)traffic)->daemon, "%s", PICK(random, targets)), 200);
    return true;
}

static bool send_bad_input(void *traffic, GRand *random) {
    const Daemon *daemon = ((Traffic *)traffic)->daemon;
    check_status(http_get(daemon, "/render?fov=%d", g_rand_int_range(random, 180, 999)), 400);
    g_auto(SkyForm) form = marked_form(0, 0, 16);
    form.parts[g_rand_int_range(random, 0, 6)].bytes.size /= 2;
    check_status(http_post_parts(daemon, "/skyboxes/sky-0", form.parts, 6), 422);
    return true;
}

static bool hang_up(void *traffic, GRand *random) {
    static const char *const requests[] = {
        "GET /rend",
        "GET /render?id=sky-0&width=2048 HTTP/1.1\r\n\r\n",
        "PUT /skyboxes/sky-0 HTTP/1.1\r\nContent-Length: 9999\r\n\r\nhalf a sky",
    };
    int socket = socket_open(((Traffic *)traffic)->daemon->port, "%s", PICK(random, requests));
    g_usleep(g_rand_int_range(random, 0, 5000));
    close(socket);
    return true;
}

bool traffic_anything(void *traffic, GRand *random) {
    static Errand *const others[] = {
        traffic_replacement, use_passing_sky, use_passing_sky, change_material,
        look_around,         send_bad_input,  hang_up};
    Errand *errand = g_rand_double(random) < 0.85 ? traffic_picture : PICK(random, others);
    return errand(traffic, random);
}
