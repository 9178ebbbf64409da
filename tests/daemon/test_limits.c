// Uploads past the default limits. The large ones do not hold what they claim, so a refusal for
// size shows that the claim alone was read.
#include "decoder/unzip.h"
#include "tests/support/check.h"
#include "tests/support/daemon.h"
#include "tests/support/zips.h"

// Frees the body.
static void check_upload_refused(const Daemon *daemon, Buffer body, int status, const char *code,
                                 const char *words) {
    check_problem(http_request(daemon, "POST", "/skyboxes/x", NULL, buffer_bytes(&body)), status,
                  code, NULL, words);
    check_status(http_get(daemon, "/skyboxes/x"), 404);
    buffer_free(&body);
}

static void check_too_large(const Daemon *daemon, Buffer body, const char *words) {
    check_upload_refused(daemon, body, 413, "too_large", words);
}

static Buffer bomb(void) {
    ZipWriter zip = {0};
    zip_add_entry(&zip, (ZipEntry){"a.png", bytes_of_text("a"), .claimed_size = 600 * MIB});
    zip_add_entry(&zip, (ZipEntry){"b.bin", bytes_of_text("b"), .claimed_size = 600 * MIB});
    return zip_finish(&zip);
}

// Frees the member.
static Buffer zip_of(const char *name, Buffer member) {
    ZipWriter zip = {0};
    zip_add(&zip, name, buffer_bytes(&member));
    buffer_free(&member);
    return zip_finish(&zip);
}

static void a_bomb_is_refused_by_its_directory(void **state) {
    check_too_large(*state, bomb(), "unpacks to more than");
    check_too_large(*state, zip_of("inner.zip", bomb()), "unpacks to more than");
}

static void a_member_may_not_outgrow_its_claim(void **state) {
    AUTO_BUFFER Buffer png = png_claiming(64, 32);
    g_autofree uint8_t *padded = g_malloc0(MIB);
    memcpy(padded, png.data, png.size);
    ZipWriter zip = {0};
    zip_add_entry(&zip, (ZipEntry){"sky.png", {padded, MIB}, .claimed_size = 1000});
    check_upload_refused(*state, zip_finish(&zip), 422, "bad_image", "damaged in the zip");
}

static void a_huge_picture_is_refused_by_its_header(void **state) {
    check_too_large(*state, png_claiming(20000, 10000), "20000x10000");
    check_too_large(*state, png_claiming(60000, 60000), "60000x60000");
    check_too_large(*state, zip_of("sky.png", png_claiming(60000, 60000)), "60000x60000");
}

static Buffer sky_among_entries(int count) {
    ZipWriter zip = {0};
    zip_add_sky(&zip, "sky/", smooth_sky, 8);
    while (zip.count < count) {
        g_autofree char *name = g_strdup_printf("%d/", zip.count);
        zip_add_text(&zip, name, "");
    }
    return zip_finish(&zip);
}

static void entries_are_limited(void **state) {
    check_too_large(*state, sky_among_entries(MAX_ZIP_ENTRIES + 1), "entries");
    check_too_large(*state, sky_among_entries(100000), "entries");
    AUTO_BUFFER Buffer most = sky_among_entries(MAX_ZIP_ENTRIES);
    check_status(http_request(*state, "POST", "/skyboxes", NULL, buffer_bytes(&most)), 201);
}

static void paths_are_limited(void **state) {
    g_autofree char *name = g_strnfill(2000, 'a');
    check_too_large(*state, zip_of(name, png_claiming(2, 1)), "longer than");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bomb_is_refused_by_its_directory),
        cmocka_unit_test(a_member_may_not_outgrow_its_claim),
        cmocka_unit_test(a_huge_picture_is_refused_by_its_header),
        cmocka_unit_test(entries_are_limited),
        cmocka_unit_test(paths_are_limited),
    };
    return cmocka_run_group_tests(tests, daemon_setup, daemon_teardown);
}
