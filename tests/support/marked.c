#include "tests/support/marked.h"

#include "tests/support/check.h"

// Each mark has a band of values, so that it survives rounding and JPEG.
enum { BAND = 256 / MARKS };

static _Thread_local int number_now, edition_now;

static int shade(int mark) {
    return mark * BAND + BAND / 2;
}

static void marked_sky(const double direction[3], double rgb[3]) {
    rgb[0] = shade(number_now) / 255.0;
    rgb[1] = shade(edition_now) / 255.0;
    rgb[2] = 0.5 + 0.05 * direction[0] + 0.1 * direction[1] + 0.02 * direction[2];
}

SkyForm marked_form(int number, int edition, int size) {
    number_now = number;
    edition_now = edition;
    return sky_form(marked_sky, size);
}

Response marked_post(const Daemon *daemon, int number, int edition, int size) {
    g_auto(SkyForm) form = marked_form(number, edition, size);
    g_autofree char *target = g_strdup_printf("/skyboxes/sky-%d", number);
    return http_post_parts(daemon, target, form.parts, 6);
}

void marked_upload(const Daemon *daemon, int number, int edition, int size) {
    Response response = marked_post(daemon, number, edition, size);
    check_status(response, response.status == 200 ? 200 : 201);
}

Response marked_delete(const Daemon *daemon, int number) {
    g_autofree char *target = g_strdup_printf("/skyboxes/sky-%d", number);
    return http_request(daemon, "DELETE", target, NULL, (Bytes){0});
}

Response marked_get(const Daemon *daemon, int number) {
    return http_get(daemon, "/render?id=sky-%d&projection=equirect&width=64", number);
}

int marked_edition(Response response, int number) {
    check(response.status == 200, "%ld for sky %d: %s", response.status, number,
          (const char *)response.body.data);
    g_auto(Picture) picture = picture_decode(buffer_bytes(&response.body));
    int count = picture.width * picture.height, green = 0;
    for (int i = 0; i < count; i++)
        green += picture.rgba[(size_t)i * 4 + 1];
    int edition = green / count / BAND;
    int slack = strstr(response.headers, "image/png") ? 1 : BAND - 1;
    for (int i = 0; i < count; i++) {
        const uint8_t *pixel = picture.rgba + (size_t)i * 4;
        check(abs(pixel[0] - shade(number)) <= slack && abs(pixel[1] - shade(edition)) <= slack &&
                  abs(pixel[2] - 128) < 40,
              "pixel %d, (%d, %d, %d), is not of edition %d of sky %d", i, pixel[0], pixel[1],
              pixel[2], edition, number);
    }
    response_free(&response);
    return edition;
}

void check_edition(const Daemon *daemon, int number, int edition) {
    assert_int_equal(marked_edition(marked_get(daemon, number), number), edition);
}

void check_originals(const Daemon *daemon, int number, int edition, int size) {
    g_auto(SkyForm) form = marked_form(number, edition, size);
    for (const Part *part = form.parts; part < form.parts + 6; part++) {
        g_auto(Response) file =
            http_get(daemon, "/skyboxes/sky-%d/files/%s", number, part->filename);
        assert_int_equal(file.status, 200);
        assert_int_equal(file.body.size, part->bytes.size);
        assert_memory_equal(file.body.data, part->bytes.data, part->bytes.size);
    }
}
