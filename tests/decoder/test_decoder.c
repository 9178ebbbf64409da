// decoder.h from end to end, through real children.
#include <sys/mman.h>
#include <unistd.h>

#include "decoder/confine.h"
#include "decoder/decoder.h"
#include "sky/levels.h"
#include "tests/support/check.h"
#include "tests/support/no_landlock.h"
#include "tests/support/zips.h"

static const AssembleOptions options = {.max_face = 1024, .max_panorama = 4096};

// An upload of one file, and what was found in it.
typedef struct {
    Decoder *decoder;
    int upload;
    Survey survey;
    Error error;
} Fixture;

static int setup(void **state) {
    Fixture *fixture = *state = g_new0(Fixture, 1);
    fixture->upload = -1;
    fixture->decoder =
        decoder_open(&(DecoderOptions){g_get_tmp_dir(), 16 * MIB, 60}, &fixture->error);
    check_ok(fixture->decoder, fixture->error);
    return 0;
}

static int teardown(void **state) {
    g_autofree Fixture *fixture = *state;
    survey_free(&fixture->survey);
    file_close(&fixture->upload);
    decoder_close(fixture->decoder);
    return 0;
}

// Frees the file. It lies at an odd offset, as a part does in its request.
static bool survey_file(Fixture *fixture, Buffer file) {
    survey_free(&fixture->survey);
    file_close(&fixture->upload);
    fixture->upload = file_open_scratch(g_get_tmp_dir(), &fixture->error);
    UploadFile part = {"file", "upload", {fixture->upload, 77, file.size}};
    assert_int_equal(pwrite(fixture->upload, file.data, file.size, part.span.offset), file.size);
    buffer_free(&file);
    return decoder_survey(fixture->decoder, &part, 1, &options, &fixture->survey, &fixture->error);
}

static FoundSky *survey_skies(Fixture *fixture, Buffer file, int count) {
    check_ok(survey_file(fixture, file), fixture->error);
    assert_int_equal(fixture->survey.sky_count, count);
    return fixture->survey.skies;
}

static Buffer zipped_sky(const char *prefix, int size) {
    ZipWriter zip = {0};
    zip_add_sky(&zip, prefix, smooth_sky, size);
    return zip_finish(&zip);
}

static void many_long_names_full_of_face_words_are_sorted(void **state) {
    ZipWriter zip = {0};
    zip_add_sky(&zip, "", smooth_sky, 8);
    g_autoptr(GString) words = g_string_new("");
    while (words->len < 230)
        g_string_append(words, "px_n_up_e_left_negz_");
    for (int i = 0; i < 29000; i++) {
        g_autofree char *name = g_strdup_printf("%s%d.txt", words->str, i);
        zip_add_entry(&zip, (ZipEntry){name, bytes_of_text("x"), .stored = true});
    }
    assert_true(survey_skies(*state, zip_finish(&zip), 1)->usable);
}

static void check_chain(int chain, int size) {
    assert_int_equal(lseek(chain, 0, SEEK_END), chain_bytes(size));
    Bytes bytes;
    Error error;
    check_ok(span_map((Span){chain, 0, chain_bytes(size)}, &bytes, &error), error);
    size_t face_bytes = 4 * (size_t)size * size;
    for (int face = 0; face < FACE_COUNT; face++) {
        g_auto(Picture) expected = picture_of_face(smooth_sky, face, size);
        assert_memory_equal(bytes.data + face * face_bytes, expected.rgba, face_bytes);
    }
    assert_int_equal(bytes.data[bytes.size - 1], 255); // the alpha of the last level
    span_unmap(&bytes);
}

static void a_sky_is_prepared_sealed_and_found_again(void **state) {
    enum { SIZE = 301 }; // so that its chain is a huge page and a part of one
    Fixture *fixture = *state;
    FoundSky *sky = survey_skies(fixture, zipped_sky("Lake/", SIZE), 1);
    PreparedSky first, again;
    Error error;
    check_ok(decoder_prepare(fixture->decoder, sky, &options, NULL, &first, &error), error);
    check_chain(first.chain, SIZE);
    assert_int_equal(pwrite(first.chain, "x", 1, 0), -1);
    assert_int_equal(ftruncate(first.chain, 0), -1);
    assert_ptr_equal(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, first.chain, 0), MAP_FAILED);

    sky->plan = (SkyPlan){0};
    check_ok(decoder_plan(fixture->decoder, sky, &first.arrangement, &error), error);
    check_ok(decoder_prepare(fixture->decoder, sky, &options, &first.arrangement, &again, &error),
             error);
    check_chain(again.chain, SIZE);
    close(first.chain);
    close(again.chain);
}

static Buffer panorama_png(void) {
    g_auto(Picture) picture = picture_new(64, 32);
    return picture_to_png(&picture);
}

static void members_are_read_however_they_were_packed(void **state) {
    AUTO_BUFFER Buffer png = panorama_png();
    Bytes bytes = buffer_bytes(&png);
    ZipWriter zip = {0};
    zip_add_text(&zip, "folder/", "");
    zip_add_entry(&zip, (ZipEntry){"../../a.png", bytes, .stored = true});
    zip_add_entry(&zip, (ZipEntry){"b\\sky.png", bytes, .streamed = true});
    zip_add_entry(&zip, (ZipEntry){"c été/sky.png", bytes, .marked_utf8 = true});
    zip_add(&zip, "d 夜/sky.png", bytes);
    zip_add(&zip, "e \x93\xFA/sky.png", bytes); // day and night in Shift JIS
    zip_add(&zip, "e \x96\xE9/sky.png", bytes);
    const char *const names[] = {"a", "b", "c été", "d 夜", "e %93%FA", "e %96%E9"};
    const FoundSky *skies = survey_skies(*state, zip_finish(&zip), G_N_ELEMENTS(names));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_string_equal(skies[i].name, names[i]);
        Bytes unpacked;
        Error error;
        check_ok(span_map(skies[i].files[0].span, &unpacked, &error), error);
        assert_int_equal(unpacked.size, bytes.size);
        assert_memory_equal(unpacked.data, bytes.data, bytes.size);
        span_unmap(&unpacked);
    }
}

static void a_bad_member_fails_its_own_sky_with_the_cause(void **state) {
    AUTO_BUFFER Buffer png = panorama_png();
    Bytes bytes = buffer_bytes(&png);
    ZipWriter zip = {0};
    zip_add_entry(&zip, (ZipEntry){"a.png", bytes, .marked_encrypted = true});
    zip_add_entry(&zip, (ZipEntry){"b.png", bytes, .marked_deflate64 = true});
    zip_add_entry(&zip, (ZipEntry){"c.png", bytes, .wrong_checksum = true});
    zip_add_entry(&zip, (ZipEntry){"d.png", bytes, .claimed_size = 20});
    zip_add_entry(&zip, (ZipEntry){"e.png", bytes, .claimed_size = 20000});
    zip_add_entry(&zip, (ZipEntry){"licence.txt", bytes, .marked_encrypted = true});
    zip_add(&zip, "sound.png", bytes);
    const FoundSky *skies = survey_skies(*state, zip_finish(&zip), 6);
    check_refused(skies[0].usable, skies[0].error, ERROR_UNSUPPORTED_FORMAT, "a.png is encrypted");
    check_refused(skies[1].usable, skies[1].error, ERROR_UNSUPPORTED_FORMAT, "Deflate64");
    for (int i = 2; i < 5; i++)
        check_refused(skies[i].usable, skies[i].error, ERROR_BAD_IMAGE, "damaged in the zip");
    check_ok(skies[5].usable, skies[5].error);
}

static void zips_in_a_zip_are_opened_one_deep(void **state) {
    AUTO_BUFFER Buffer sky = zipped_sky("", 8);
    ZipWriter middle = {0}, outer = {0};
    zip_add(&middle, "deep.zip", buffer_bytes(&sky));
    AUTO_BUFFER Buffer wrapped = zip_finish(&middle);
    zip_add(&outer, "Pack/cut.zip", (Bytes){sky.data, sky.size / 2});
    zip_add(&outer, "Pack/day.ZIP", buffer_bytes(&sky));
    zip_add(&outer, "Pack/more.zip", buffer_bytes(&wrapped));
    zip_add(&outer, "Pack/manual.docx", buffer_bytes(&sky));
    const FoundSky *skies = survey_skies(*state, zip_finish(&outer), 3);
    check_refused(skies[0].usable, skies[0].error, ERROR_BAD_IMAGE, "Pack/cut.zip is cut short");
    check_ok(skies[1].usable, skies[1].error);
    assert_string_equal(skies[1].files[0].name, "Pack/day/px.png");
    check_refused(skies[2].usable, skies[2].error, ERROR_UNSUPPORTED_FORMAT, "unpack it first");
}

static void a_zip_with_no_sky_says_why(void **state) {
    Fixture *fixture = *state;
    ZipWriter empty = {0}, foreign = {0};
    check_refused(survey_file(fixture, zip_finish(&empty)), fixture->error, ERROR_MISSING_FACE,
                  "no pictures");
    zip_add_text(&foreign, "readme.txt", "Thank you for buying.");
    zip_add_text(&foreign, "sky.gif", "GIF89a and so on");
    check_refused(survey_file(fixture, zip_finish(&foreign)), fixture->error,
                  ERROR_UNSUPPORTED_FORMAT, "sky.gif is a GIF");
    Buffer cut = zipped_sky("", 8);
    cut.size -= 30;
    check_refused(survey_file(fixture, cut), fixture->error, ERROR_BAD_IMAGE, "cut short");
}

static void a_damaged_zip_is_read_or_refused_in_words(void **state) {
    Fixture *fixture = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 100; round++) {
        Buffer zip = zipped_sky("a/", 2);
        for (int i = 0; i < 3; i++)
            zip.data[g_rand_int_range(random, 0, (int)zip.size)] = g_rand_int(random);
        const Error *error = &fixture->error;
        check(survey_file(fixture, zip) ||
                  (error_status(error->code) < 500 && !strstr(error->detail, "crashed") &&
                   !strstr(error->detail, "no sense")),
              "round %d: %s", round, error->detail);
    }
}

static void mesa_expands_blocks_in_the_child(void **state) {
    Fixture *fixture = *state;
    const uint8_t magenta[] = {255, 0, 255, 255};
    g_auto(Picture) column = picture_new(4, 4 * FACE_COUNT);
    memcpy(picture_at(&column, 0, 0), magenta, sizeof magenta);
    TextureOptions texture = {.container = IN_DDS, .pixels = AS_BC1, .cube = true};
    const FoundSky *sky = survey_skies(fixture, picture_to_texture(&column, texture), 1);
    assert_true(sky->plan.needs_blocks);
    AssembleOptions as_saved = options;
    as_saved.arrange = ARRANGE_NAMES;
    PreparedSky prepared;
    Error error;
    check_ok(decoder_prepare(fixture->decoder, sky, &as_saved, NULL, &prepared, &error), error);
    uint8_t first[4];
    check_ok(span_read((Span){prepared.chain, 0, sizeof first}, first, &error), error);
    assert_memory_equal(first, magenta, sizeof first);
    close(prepared.chain);
}

static Buffer grey_openexr(void) {
    g_auto(Picture) picture = picture_new(16, 8);
    memset(picture.rgba, 128, 4 * 16 * 8);
    g_auto(LightPicture) light = light_of_picture(&picture);
    return light_to_exr(&light, (ExrOptions){0});
}

static void check_openexr_needs_landlock(Fixture *fixture) {
    const FoundSky *sky = survey_skies(fixture, grey_openexr(), 1);
    PreparedSky prepared;
    Error error;
    bool read = decoder_prepare(fixture->decoder, sky, &options, NULL, &prepared, &error);
    file_close(&prepared.chain);
    if (landlock_is_available())
        check_ok(read, error);
    else
        check_refused(read, error, ERROR_UNSUPPORTED_FORMAT, "Landlock");
}

static void openexr_is_read_only_under_landlock(void **state) {
    check_openexr_needs_landlock(*state);
    teardown(state);
    lose_landlock();
    setup(state);
    check_openexr_needs_landlock(*state);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(int argc, char **argv) {
    decoder_run_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        TEST(a_sky_is_prepared_sealed_and_found_again),
        TEST(members_are_read_however_they_were_packed),
        TEST(a_bad_member_fails_its_own_sky_with_the_cause),
        TEST(zips_in_a_zip_are_opened_one_deep),
        TEST(many_long_names_full_of_face_words_are_sorted),
        TEST(a_zip_with_no_sky_says_why),
        TEST(a_damaged_zip_is_read_or_refused_in_words),
        TEST(mesa_expands_blocks_in_the_child),
        TEST(openexr_is_read_only_under_landlock), // last, since there is no way back
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
