// Sizes, presets, formats and HTTP caching of pictures.
#include <webp/demux.h>

#include "base/files.h"
#include "tests/support/check.h"
#include "tests/support/daemon.h"
#include "tests/support/sockets.h"

static int start_with_a_sky(void **state) {
    *state = daemon_start("--max-age=600",
                          "--presets={\"tile\": {\"width\": 48, \"hfov\": 90},"
                          "\"spin\": {\"width\": 16, \"frames\": 2, \"duration\": 1},"
                          "\"mist\": {\"width\": 16, \"effect\": \"fog\", \"property.height\": 1}}",
                          NULL);
    upload_sky(*state, "default", smooth_sky, 64, "{\"exposure\": 0.9}");
    return 0;
}

static Response get_with(const Daemon *daemon, const char *target, const char *header) {
    return http_request(daemon, "GET", target, (const char *[]){header, NULL}, (Bytes){0});
}

static void sizes_follow_the_projection_and_the_presets(void **state) {
    const struct {
        const char *query;
        int width, height;
    } cases[] = {
        {"", 512, 512},
        {"height=33", 33, 33},
        {"width=1&height=7", 1, 7},
        {"projection=equirect", 512, 256},
        {"projection=cross&height=30", 40, 30},
        {"width=60&proj=1,0,0,0,0,2,0,0,0,0,-1,-1,0,0,-1,0", 60, 30},
        {"preset=unity-icon", 160, 160},
        {"preset=unity-card", 420, 280},
        {"preset=unity-cover", 1950, 1300},
        {"preset=social", 1200, 630},
        {"preset=fab", 1920, 1080},
        {"preset=itch", 630, 500},
        {"preset=sketchfab", 1024, 576},
        {"preset=godot&height=100", 256, 100},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Picture) picture = render(*state, "%s", cases[i].query);
        check(picture.width == cases[i].width && picture.height == cases[i].height, "%s is %dx%d",
              cases[i].query, picture.width, picture.height);
    }
}

static void two_ways_to_say_it_give_one_picture(void **state) {
    const char *const pairs[][2] = {
        {"width=32&yaw=&format=&exposure=&_=1&_=2", "width=32"},
        {"width=32&yaw=1e+1&pitch=+5&projection=Perspective", "width=32&yaw=10&pitch=5"},
        {"width=32&tint=%23336699", "width=32&tint=0.2,+0.4,+0.6"},
        {"width=32&exposure=0.9", "width=32"},
        {"preset=tile", "width=48&fov=90"},
        {"preset=tile&fov=40", "width=48&fov=40"},
        {"preset=godot&yaw=10", "width=256&yaw=10"},
        {"preset=godot", "width=256&look=best"},
        {"preset=fab&width=16&height=16&frames=2", "width=16&look=best&quality=90&frames=2"},
        {"preset=spin&format=png", "width=16"},
        {"preset=spin&format=webp", "width=16&frames=2&duration=1"},
        {"preset=mist&effect=skybox", "width=16"},
        {"preset=mist&property.Height=0.2", "width=16&effect=fog&property.height=0.2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        check_same_picture(http_get(*state, "/render?%s", pairs[i][0]),
                           http_get(*state, "/render?%s", pairs[i][1]));
}

static void auto_follows_the_accept_header(void **state) {
    const char *const cases[][2] = {
        {"Accept: image/avif,image/webp,*/*;q=0.8", "image/webp"},
        {"Accept: image/webp;q=0, image/png", "image/png"},
        {"Accept: image/webp;q=0.1, image/png", "image/png"},
        {"Accept: image/jpeg, image/png;q=0.5", "image/jpeg"},
        {"Accept: image/jpeg, image/png", "image/png"},
        {"Accept: */*", "image/png"},
    };
    g_auto(Picture) exact = render(*state, "width=64");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Response) response = get_with(*state, "/render?width=64&format=auto", cases[i][0]);
        check_header(&response, "Content-Type", cases[i][1]);
        check_header(&response, "Vary", "Accept");
        g_auto(Picture) picture = picture_decode(buffer_bytes(&response.body));
        assert_true(picture_psnr(&picture, &exact) > 35);
    }
}

static void a_turntable_makes_one_full_turn(void **state) {
    g_auto(Response) response = http_get(*state, "/render?width=64&yaw=10&frames=4&duration=2");
    WebPAnimDecoder *decoder =
        WebPAnimDecoderNew(&(WebPData){response.body.data, response.body.size}, NULL);
    assert_non_null(decoder);
    for (int frame = 0; frame < 4; frame++) {
        Picture shown = {64, 64, NULL};
        int milliseconds;
        assert_true(WebPAnimDecoderGetNext(decoder, &shown.rgba, &milliseconds));
        assert_int_equal(milliseconds, 500 * (frame + 1));
        g_auto(Picture) still = render(*state, "width=64&yaw=%d", 10 + 90 * frame);
        assert_true(picture_psnr(&shown, &still) > 35);
    }
    assert_false(WebPAnimDecoderHasMoreFrames(decoder));
    WebPAnimDecoderDelete(decoder);
}

static void only_the_current_version_may_be_cached(void **state) {
    g_auto(Response) record = http_get(*state, "/skyboxes/default");
    g_auto(Response) current = http_get(*state, "%s", json_get_text(record.json, "render_url"));
    check_header(&current, "Cache-Control", "public, max-age=600");
    check_contains(current.headers, "draw;dur=");
    Response old = http_get(*state, "/render?v=0123"), plain = http_get(*state, "/render");
    check_header(&old, "Cache-Control", "no-cache");
    check_header(&plain, "Cache-Control", "no-cache");
    check_same_picture(old, plain);
}

static void an_etag_saves_the_drawing(void **state) {
    g_auto(Response) first = http_get(*state, "/render?width=20");
    g_autofree char *etag = response_header(&first, "ETag");
    g_autofree char *header = g_strconcat("If-None-Match: \"other\", ", etag, NULL);
    double hits = daemon_metric(*state, "skyboxd_cache_hits_total");
    g_auto(Response) again = get_with(*state, "/render?width=20", header);
    assert_int_equal(again.status, 304);
    check_header(&again, "ETag", etag);
    assert_true(daemon_metric(*state, "skyboxd_cache_hits_total") == hits);

    const char *const changes[] = {"yaw=1",      "exposure=1", "format=jpeg",   "samples=4",
                                   "id=compass", "sky=false",  "filter=nearest"};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *target = g_strconcat("/render?width=20&", changes[i], NULL);
        check_status(get_with(*state, target, header), 200);
    }
}

static void a_304_claims_no_length_and_ends_with_its_headers(void **state) {
    const Daemon *daemon = *state;
    AUTO_CLOSE int client =
        socket_open(daemon->port, "GET /render HTTP/1.1\r\nIf-None-Match: *\r\n\r\n");
    g_autoptr(GString) reply = socket_read_all(client);
    check_contains(reply->str, "HTTP/1.1 304");
    assert_null(strstr(reply->str, "Content-Length"));
    assert_string_equal(strstr(reply->str, "\r\n\r\n"), "\r\n\r\n");
}

static void head_gives_the_headers_alone(void **state) {
    g_auto(Response) whole = http_get(*state, "/render?width=20");
    g_auto(Response) head = http_request(*state, "HEAD", "/render?width=20", NULL, (Bytes){0});
    g_autofree char *length = response_header(&whole, "Content-Length");
    assert_int_equal(head.status, 200);
    assert_int_equal(head.body.size, 0);
    check_header(&head, "Content-Length", length);
}

static void presets_and_latencies_are_listed(void **state) {
    g_auto(Response) presets = http_get(*state, "/presets");
    assert_int_equal(cJSON_GetArraySize(json_get(presets.json, "presets")), 11);
    check_contains((char *)presets.body.data, "{\"name\":\"tile\",\"width\":48,\"hfov\":90}");
    const char *calls = "skyboxd_request_seconds_count{method=\"GET\",route=\"/render\"}";
    assert_true(daemon_metric(*state, calls) > 10);
    assert_true(daemon_metric(*state, "skyboxd_stage_seconds_count{stage=\"draw\"}") > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_follow_the_projection_and_the_presets),
        cmocka_unit_test(two_ways_to_say_it_give_one_picture),
        cmocka_unit_test(auto_follows_the_accept_header),
        cmocka_unit_test(a_turntable_makes_one_full_turn),
        cmocka_unit_test(only_the_current_version_may_be_cached),
        cmocka_unit_test(an_etag_saves_the_drawing),
        cmocka_unit_test(a_304_claims_no_length_and_ends_with_its_headers),
        cmocka_unit_test(head_gives_the_headers_alone),
        cmocka_unit_test(presets_and_latencies_are_listed),
    };
    return cmocka_run_group_tests(tests, start_with_a_sky, daemon_teardown);
}
