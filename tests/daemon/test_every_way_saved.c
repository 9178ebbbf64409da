// One generated sky, saved in every naming, layout and format, gives one picture. The sky, its
// size, the order of the files and the format that goes with each naming or layout come from a
// seed.
#include <math.h>

#include "tests/support/check.h"
#include "tests/support/daemon.h"
#include "tests/support/formats.h"
#include "tests/support/saved_skies.h"

enum { SEED = 20270104, WAVES = 4 };

typedef struct {
    const char *pattern;            // `*` is the word for a face
    const char *words;              // in the order RLUDFB
    int up_quarters, down_quarters; // clockwise, as saved
} Naming;

static const Naming namings[] = {
    {"*", "px nx py ny pz nz", 0, 0},
    {"lake_*", "posx negx posy negy posz negz", 0, 0},
    {"lake*", "+x -x +y -y +z -z", 0, 0},
    {"*", "positive_x negative_x positive_y negative_y positive_z negative_z", 0, 0},
    {"*", "right left top bottom front back", 0, 0},  // LearnOpenGL
    {"lake_*", "rt lf up dn fr bk", 0, 0},            // OGRE
    {"pano_*", "r l u d f b", 0, 0},                  // krpano
    {"panorama_*", "1 3 4 5 0 2", 0, 0},              // Minecraft
    {"Lake*", "Left Right Up Down Front Back", 0, 0}, // Unity
    {"desert*", "lf rt up dn ft bk", -1, 1},          // Quake
    {"CASTLE*", "LF RT UP DN FT BK", -1, 1},          // Quake, from DOS
    {"irrlicht2_*", "rt lf up dn ft bk", -1, 1},      // Irrlicht
    {"*", "right left top bottom front back", 2, 2},  // Photo Sphere Viewer
    {"*_lake", "east west up down north south", 0, 0},
    {"lake*", "0 1 2 3 4 5", 0, 0},
    {"*", "2 4 5 6 1 3", 0, 0},
};

static const char *const layouts[] = {
    ".U../LFRB/.D..", ".U./LFR/.D./.b.", "RLUDFB",  "FRBLUD",  "LFRBUD",  "RLUDFB..", "R/L/U/D/F/B",
    "B/D/F/L/R/U",    "F/R/B/L/U/D",     "RLU/DFB", "DUB/LFR", "LBR/DUF", "RL/UD/FB"};

static GRand *chance;
static double waves[3][WAVES][4]; // for each channel: a frequency on each axis, and a phase
static int size;
static Picture expected;

static void wavy_sky(const double direction[3], double rgb[3]) {
    for (int c = 0; c < 3; c++) {
        rgb[c] = 0.5;
        for (int i = 0; i < WAVES; i++) {
            const double *wave = waves[c][i];
            rgb[c] += 0.09 * sin(wave[0] * direction[0] + wave[1] * direction[1] +
                                 wave[2] * direction[2] + wave[3]);
        }
    }
}

static int generate_sky(void **state) {
    chance = g_rand_new_with_seed(SEED);
    for (int i = 0; i < 3 * WAVES * 4; i++)
        waves[i % 3][i / 3 % WAVES][i / 3 / WAVES] = g_rand_double_range(chance, -3, 3);
    size = g_rand_int_range(chance, 48, 80);
    g_auto(Faces) faces = faces_of_sky(wavy_sky, size);
    expected = picture_of_cells(&faces, ".U../LFRB/.D..");
    return daemon_setup(state);
}

static int forget_sky(void **state) {
    g_rand_free(chance);
    picture_free(&expected);
    return daemon_teardown(state);
}

// A cross at four times the face size is the faces themselves.
static void check_one_picture(const Daemon *daemon, const Part *parts, int count, double least_psnr,
                              const char *how) {
    g_autofree char *target = g_strdup_printf(
        "/render?projection=cross&width=%d&background=ffffff&tonemap=none", 4 * size);
    g_auto(Response) response = http_post_parts(daemon, target, parts, count);
    check(response.status == 200, "%s as %s: %s", how, parts[0].filename, response.body.data);
    g_auto(Picture) picture = picture_decode(buffer_bytes(&response.body));
    double psnr = picture_psnr(&picture, &expected);
    check(psnr >= least_psnr, "%s as %s is at %.1f dB", how, parts[0].filename, psnr);
}

static void check_naming(const Daemon *daemon, const Naming *naming, const SavedFormat *format) {
    g_auto(Faces) faces = faces_of_sky(wavy_sky, size);
    picture_turn(&faces.of[2], naming->up_quarters, false);
    picture_turn(&faces.of[3], naming->down_quarters, false);
    g_autofree char *pattern = g_strconcat(naming->pattern, ".", format->extension, NULL);
    g_auto(GStrv) around = g_strsplit(pattern, "*", 2), words = g_strsplit(naming->words, " ", 0);
    g_auto(GStrv) names = g_new0(char *, 7);
    Buffer files[6];
    Part parts[6] = {0};
    for (int face = 0; face < 6; face++) {
        names[face] = g_strjoinv(words[face], around);
        files[face] = save_as(format, &faces.of[face], false);
        int place = g_rand_int_range(chance, 0, face + 1);
        parts[face] = parts[place];
        parts[place] = (Part){"file", names[face], buffer_bytes(&files[face])};
    }
    check_one_picture(daemon, parts, 6, format->least_psnr, format->name);
    for (int face = 0; face < 6; face++)
        buffer_free(&files[face]);
}

static void check_image(const Daemon *daemon, const Picture *picture, const SavedFormat *format,
                        bool cube, double least_psnr, const char *layout) {
    AUTO_BUFFER Buffer file = save_as(format, picture, cube);
    g_autofree char *name = g_strconcat("sky.", format->extension, NULL);
    g_autofree char *how = g_strdup_printf("%s in %s", layout, format->name);
    Part part = {"file", name, buffer_bytes(&file)};
    check_one_picture(daemon, &part, 1, MIN(least_psnr, format->least_psnr), how);
}

static int count_formats(void) {
    int count = 1;
    while (saved_formats[count].name)
        count++;
    return count;
}

static void every_naming(void **state) {
    int formats = count_formats(), first = g_rand_int_range(chance, 0, formats);
    for (int i = 0; i < MAX(formats, (int)G_N_ELEMENTS(namings)); i++)
        check_naming(*state, &namings[i % G_N_ELEMENTS(namings)],
                     &saved_formats[(first + i) % formats]);
}

static void every_layout(void **state) {
    g_auto(Faces) faces = faces_of_sky(wavy_sky, size);
    int formats = count_formats(), first = g_rand_int_range(chance, 0, formats);
    for (int i = 0; i < MAX(formats, (int)G_N_ELEMENTS(layouts)); i++) {
        const char *layout = layouts[i % G_N_ELEMENTS(layouts)];
        g_auto(Picture) picture = picture_of_cells(&faces, layout);
        check_image(*state, &picture, &saved_formats[(first + i) % formats], false, INFINITY,
                    layout);
    }
}

static void a_panorama_in_every_format(void **state) {
    g_auto(Picture) panorama = picture_of_panorama(wavy_sky, 4 * size, 2 * size);
    for (const SavedFormat *format = saved_formats; format->name; format++)
        check_image(*state, &panorama, format, false, 46, "a panorama");
}

static void a_cubemap_in_every_format_that_holds_one(void **state) {
    g_auto(Faces) faces = faces_of_sky(wavy_sky, size);
    g_auto(Picture) column = picture_of_cells(&faces, "R/L/U/D/F/B");
    for (const SavedFormat *format = saved_formats; format->name; format++)
        if (format->cubes)
            check_image(*state, &column, format, true, INFINITY, "a cubemap");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_naming),
        cmocka_unit_test(every_layout),
        cmocka_unit_test(a_panorama_in_every_format),
        cmocka_unit_test(a_cubemap_in_every_format_that_holds_one),
    };
    return cmocka_run_group_tests(tests, generate_sky, forget_sky);
}
