// Preview links show a sky without giving it away.
#include <math.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/check.h"
#include "tests/support/daemon.h"

#define SECRET "for the links"
enum { FACE = 64 };

// Black and white, a texel each: any smaller level of it is flat grey.
static void checkerboard(const double direction[3], double rgb[3]) {
    double largest = fmax(fabs(direction[0]), fmax(fabs(direction[1]), fabs(direction[2])));
    int parity = 0;
    for (int axis = 0; axis < 3; axis++)
        if (fabs(direction[axis]) < largest)
            parity += (int)((direction[axis] / largest + 1) * FACE / 2);
    rgb[0] = rgb[1] = rgb[2] = parity % 2;
}

static Daemon *start_shop(const char *option) {
    Daemon *daemon = daemon_start("--token=t", "--link-secret=" SECRET, option, NULL);
    daemon->token = "t";
    upload_sky(daemon, "paid", checkerboard, FACE, NULL);
    daemon->token = NULL;
    return daemon;
}

static int start_plain_shop(void **state) {
    *state = start_shop(NULL);
    return 0;
}

// As a shop would make it, from the documented recipe.
static char *make_key(const char *id, long expires, int size, int detail) {
    g_autofree char *message = g_strdup_printf("%s\n%ld\n%d\n%d", id, expires, size, detail);
    g_autofree char *hex = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)SECRET,
                                                     strlen(SECRET), message, -1);
    return g_strdup_printf("%ld.%d.%d.%s", expires, size, detail, hex);
}

static Response ask_for_link(const Daemon *daemon, const char *terms) {
    return http_request(daemon, "POST", "/skyboxes/paid/links",
                        (const char *[]){"Authorization: Bearer t", NULL}, bytes_of_text(terms));
}

static void a_link_follows_the_recipe_and_opens_its_sky(void **state) {
    g_auto(Response) link = ask_for_link(*state, "{\"expires_in\": 100, \"max_size\": 300}");
    const char *key = json_get_text(link.json, "key");
    long expires = strtol(key, NULL, 10);
    assert_in_range(expires - time(NULL), 1, 100);
    g_autofree char *expected = make_key("paid", expires, 300, FACE / 2);
    assert_string_equal(key, expected);

    g_auto(Response) response = http_get(*state, "%s", json_get_text(link.json, "render_url"));
    check_header(&response, "Content-Type", "image/jpeg");
    g_auto(Picture) picture = picture_decode(buffer_bytes(&response.body));
    assert_int_equal(picture.width, 300);
    g_autofree char *caching = response_header(&response, "Cache-Control");
    assert_true(g_str_has_prefix(caching, "public, max-age="));
    assert_in_range(strtol(strchr(caching, '=') + 1, NULL, 10), 1, 100);

    g_autofree char *log = daemon_log(*state);
    assert_null(strstr(log, strrchr(key, '.')));
    check_problem(ask_for_link(*state, "{\"max_sise\": 1}"), 400, "bad_parameter", "max_sise",
                  "max_size");
}

static void a_key_opens_nothing_else(void **state) {
    long later = time(NULL) + 1000;
    g_autofree char *key = make_key("paid", later, 256, 32);
    check_status(http_get(*state, "/skyboxes/paid?key=%s", key), 401);
    check_status(http_get(*state, "/skyboxes/paid/files/up.png?key=%s", key), 401);
    check_problem(http_get(*state, "/render?key=%s", key), 403, "forbidden", "key", "this sky");
    check_problem(http_get(*state, "/render?id=paid&key=%ld.256.64%s", later, strrchr(key, '.')),
                  403, "forbidden", "key", "this sky");
    g_autofree char *expired = make_key("paid", time(NULL) - 1, 256, 32);
    check_problem(http_get(*state, "/render?id=paid&key=%s", expired), 403, "forbidden", "key",
                  "expired");
    g_autofree char *uncapped = make_key("paid", later, 256, 0);
    check_status(http_get(*state, "/render?id=paid&key=%s", uncapped), 403);

    const char *const cases[][2] = {
        {"format=png", "format"},           {"format=hdr", "format"},
        {"projection=cross", "projection"}, {"width=257", "width"},
        {"preset=social", "width"},         {"projection=equirect&height=200", "width"},
        {"samples=16&frames=17", "frames"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_problem(http_get(*state, "/render?id=paid&key=%s&%s", key, cases[i][0]), 403,
                      "forbidden", cases[i][1], "");
}

static void a_mangled_url_is_explained_and_its_key_stays_out_of_the_log(void **state) {
    g_autofree char *key = make_key("paid", time(NULL) + 1000, 255, 32);
    check_problem(http_get(*state, "/render?id=paid&yaw=1&yaw=2&key=%s", key), 400, "bad_parameter",
                  "yaw", "twice");
    check_status(http_get(*state, "/render%%3Fid=paid&key=%s", key), 401);
    check_status(http_get(*state, "/render?id=paid&key=%s&yaw=1?key=%s", key, key), 400);
    check_status(http_get(*state, "/healthz"), 200);
    g_autofree char *log = daemon_log(*state);
    check_contains(log, ".255.32.***");
    assert_null(strstr(log, strrchr(key, '.')));
}

// The range of green in the middle of the picture.
static int contrast(const Daemon *daemon, int detail, const char *query) {
    g_autofree char *key = make_key("paid", time(NULL) + 1000, 512, detail);
    g_auto(Picture) picture = render(daemon, "id=paid&key=%s&quality=100&%s", key, query);
    int low = 255, high = 0;
    for (int y = picture.height * 4 / 10; y < picture.height * 6 / 10; y++) {
        for (int x = picture.width * 4 / 10; x < picture.width * 6 / 10; x++) {
            low = MIN(low, picture_at(&picture, x, y)[1]);
            high = MAX(high, picture_at(&picture, x, y)[1]);
        }
    }
    return high - low;
}

static void no_parameter_gets_round_the_detail_cap(void **state) {
    const char *const zooms[] = {
        "fov=15",
        "fov=15&filter=nearest&format=webp",
        "fov=15&samples=16&color_space=linear",
        "fov=15&exposure=0.3&orientation=1,2,3,4",
        "hfov=20&height=64&width=512&pitch=1",
        "projection=ortho",
        "projection=equirect&samples=4",
        "projection=planet",
        "projection=ball",
        "fov=120",
        "fov=15&probes=true&height=512&width=512&pitch=90",
        "proj=9,0,0,0,0,9,0,0,2,2,-1,-1,0,0,-1,0",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(zooms); i++) {
        check(contrast(*state, FACE, zooms[i]) > 20, "%s shows nothing to hide", zooms[i]);
        check(contrast(*state, FACE - 1, zooms[i]) <= 3, "%s shows the texels", zooms[i]);
    }
}

static char *write_red_square(void) {
    g_auto(Picture) mark = picture_new(8, 8);
    for (int i = 0; i < 64; i++)
        memcpy(mark.rgba + 4 * i, (uint8_t[]){255, 0, 0, 128}, 4);
    Buffer file = picture_to_png(&mark);
    char *path;
    close(g_file_open_tmp(NULL, &path, NULL));
    assert_true(g_file_set_contents(path, (char *)file.data, (gssize)file.size, NULL));
    buffer_free(&file);
    return path;
}

static void only_links_carry_the_watermark(void **state) {
    (void)state;
    g_autofree char *path = write_red_square(), *option = g_strconcat("--watermark=", path, NULL);
    Daemon *daemon = start_shop(option);
    unlink(path);
    g_autofree char *key = make_key("paid", time(NULL) + 1000, 512, 32);
    const char *const queries[] = {"width=64", "width=500&height=100", "width=512&format=webp"};
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_auto(Picture) picture = render(daemon, "id=paid&exposure=0&key=%s&%s", key, queries[i]);
        assert_in_range(picture_at(&picture, picture.width / 2, picture.height / 2)[0], 120, 136);
        assert_in_range(picture_at(&picture, 0, 0)[0], 0, 4);
    }
    daemon->token = "t";
    g_auto(Picture) owners = render(daemon, "id=paid&exposure=0&width=64");
    assert_int_equal(picture_at(&owners, 32, 32)[0], 0);
    daemon_stop(daemon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_follows_the_recipe_and_opens_its_sky),
        cmocka_unit_test(a_key_opens_nothing_else),
        cmocka_unit_test(a_mangled_url_is_explained_and_its_key_stays_out_of_the_log),
        cmocka_unit_test(no_parameter_gets_round_the_detail_cap),
        cmocka_unit_test(only_links_carry_the_watermark),
    };
    return cmocka_run_group_tests(tests, start_plain_shop, daemon_teardown);
}
