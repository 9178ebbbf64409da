// What a child under a stranger's control might say about a sky.
#include "decoder/wire.h"
#include "tests/support/check.h"

enum { MAX_FACE_SIZE = 64 };

static const FileTable table = {.fds = {7, 9}, .sizes = {100, 50}, .count = 2};

static const char sound_sky[] =
    "{'name':'lake','files':[{'file':1,'offset':10,'size':40,'field':'','name':'a.png'}],"
    "'material':{'file':0,'offset':0,'size':100},'plan':{'face_size':64,'working_bytes':5}}";

// Reads the sound sky with one piece of its text replaced.
static bool read_changed(const char *piece, const char *replacement, FoundSky *sky) {
    g_autoptr(GString) text = g_string_new(sound_sky);
    assert_int_equal(g_string_replace(text, piece, replacement, 1), 1);
    g_autoptr(cJSON) json = cJSON_Parse(g_strdelimit(text->str, "'", '"'));
    assert_non_null(json);
    *sky = (FoundSky){0};
    return found_sky_from_json(json, &table, MAX_FACE_SIZE, sky);
}

static void a_sound_sky_gets_our_descriptors(void **state G_GNUC_UNUSED) {
    FoundSky sky;
    assert_true(read_changed("lake", "sea", &sky));
    assert_string_equal(sky.name, "sea");
    assert_int_equal(sky.files[0].span.fd, 9);
    assert_int_equal(sky.files[0].span.offset, 10);
    assert_int_equal(sky.material.fd, 7);
    assert_true(sky.usable);
    found_sky_clear(&sky);
}

static void every_value_is_checked(void **state G_GNUC_UNUSED) {
    static const char *const changes[][2] = {
        {"'lake'", "3"},
        {"'file':1", "'file':2"},
        {"'file':1", "'file':-1"},
        {"'offset':10", "'offset':11"},
        {"'offset':10", "'offset':-1"},
        {"'offset':10", "'offset':1e30"},
        {"'size':40", "'size':41"},
        {"'size':100", "'size':101"},
        {"'a.png'", "null"},
        {"'files'", "'none'"},
        {"'face_size':64", "'face_size':65"},
        {"'face_size':64", "'face_size':0"},
        {"'working_bytes':5", "'working_bytes':1.8e19"},
        {"'plan'", "'error'"},
        {"'plan'", "'error':{'code':'not_found','field':'','detail':''},'other'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        FoundSky sky;
        check(!read_changed(changes[i][0], changes[i][1], &sky), "%s was believed", changes[i][1]);
        found_sky_clear(&sky);
    }
}

static void skies_may_not_claim_more_than_was_sent(void **state G_GNUC_UNUSED) {
    FoundSky sky;
    assert_true(read_changed("lake", "sea", &sky));
    const FoundSky repeated[] = {sky, sky, sky, sky};
    assert_true(found_skies_fit(repeated, 3, &table));
    assert_false(found_skies_fit(repeated, 4, &table));
    found_sky_clear(&sky);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_sky_gets_our_descriptors),
        cmocka_unit_test(every_value_is_checked),
        cmocka_unit_test(skies_may_not_claim_more_than_was_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
