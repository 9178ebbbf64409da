#include <math.h>

#include "sky/levels.h"
#include "tests/support/check.h"

static double light_of(Texel texel, bool hdr, int channel) {
    if (hdr)
        return ldexp(texel >> 9 * channel & 511, (int)(texel >> 27) - 24);
    double stored = (texel >> 8 * channel & 255) / 255.0;
    return stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4);
}

// How far a rightly rounded texel may be from the true light: a little over half a step.
static double tolerance(Texel texel, bool hdr, int channel) {
    if (hdr)
        return 0.51 * ldexp(1, (int)(texel >> 27) - 24);
    Texel byte = MIN(texel >> 8 * channel & 255, 254);
    return 0.62 * (light_of(byte + 1, false, 0) - light_of(byte, false, 0));
}

static Cube new_chain(int size, bool hdr) {
    size_t bytes = chain_bytes(size);
    check(bytes > 0, "a chain of size %d is empty", size);
    return (Cube){size, hdr, g_malloc0(bytes)};
}

static void build(const Cube *top) {
    Error error;
    check_ok(chain_build(top, &error), error);
}

// How much of the large texel `from` lies in the small texel `to`, as a share of the small one.
static double overlap(int size, int from, int to) {
    int half = size / 2;
    double width = (double)size / half;
    return fmax(0, fmin(from + 1, (to + 1) * width) - fmax(from, to * width)) / width;
}

static double *halve_by_area(const double *light, int size) {
    int half = size / 2;
    double *small = g_new0(double, (size_t)half *half);
    for (int i = 0; i < half * half; i++) {
        int x = i % half, y = i / half;
        for (int v = MAX(0, 2 * y - 1); v < MIN(size, 2 * y + 4); v++)
            for (int u = MAX(0, 2 * x - 1); u < MIN(size, 2 * x + 4); u++)
                small[i] += light[v * size + u] * overlap(size, u, x) * overlap(size, v, y);
    }
    return small;
}

static void check_against_areas(const Cube *top, Face face, int channel) {
    g_autofree double *light = g_new0(double, (size_t)top->size * top->size);
    for (int i = 0; i < top->size * top->size; i++)
        light[i] = light_of(cube_face(top, face).texels[i], top->hdr, channel);
    for (int level = 1; level < level_count(top->size); level++) {
        g_autofree double *larger = light;
        light = halve_by_area(larger, level_size(top->size, level - 1));
        Cube cube = chain_level(top, level);
        for (int i = 0; i < cube.size * cube.size; i++) {
            Texel texel = cube_face(&cube, face).texels[i];
            double found = light_of(texel, cube.hdr, channel);
            check(fabs(found - light[i]) <= tolerance(texel, cube.hdr, channel),
                  "size %d, level %d, texel %d: %g, not %g", top->size, level, i, found, light[i]);
            check(cube.hdr || texel >> 24 == 255, "a texel is not opaque");
        }
    }
}

static void each_level_is_the_area_average_rounded_once(void **state) {
    (void)state;
    static const int sizes[] = {1, 2, 3, 4, 5, 6, 7, 9, 16, 23, 31, 50, 64, 100, 127, 130};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
        Cube top = new_chain(sizes[i / 2], i % 2);
        for (size_t at = 0; at < cube_bytes(top.size) / sizeof(Texel); at++)
            top.texels[at] = g_rand_int(random) | (top.hdr ? 0 : 0xFF000000);
        build(&top);
        for (int part = 0; part < FACE_COUNT * 3; part++)
            check_against_areas(&top, part / 3, part % 3);
        g_free(top.texels);
    }
}

static void flat_colours_stay_exactly_as_they_are(void **state) {
    (void)state;
    for (Texel value = 0; value < 256; value++) {
        Cube top = new_chain(value % 2 ? 27 : 28, false);
        Texel colour = value | (255 - value) << 8 | (value * 7 & 255) << 16 | 0xFF000000;
        for (size_t at = 0; at < cube_bytes(top.size) / sizeof(Texel); at++)
            top.texels[at] = colour;
        build(&top);
        for (size_t at = 0; at < chain_bytes(top.size) / sizeof(Texel); at++)
            assert_int_equal(top.texels[at], colour);
        g_free(top.texels);
    }
}

// Rounded at each level these stars would be gone by the third, but together they are worth more
// than half a step.
static void faint_stars_add_up(void **state) {
    (void)state;
    static const Texel block[8][8] = {{1, 0, 1, 0, 1, 0, 1, 0}, {0}, {1, 0, 5, 0, 1, 0, 5, 0}, {0},
                                      {1, 0, 1, 0, 1, 0, 1, 0}, {0}, {1, 0, 5, 0, 1, 0, 9, 0}, {0}};
    Cube top = new_chain(16, false);
    for (int i = 0; i < FACE_COUNT * 16 * 16; i++)
        top.texels[i] = block[i / 16 % 8][i % 8] | 0xFF000000;
    build(&top);
    assert_int_equal(chain_level(&top, 1).texels[0], 0xFF000000);
    assert_int_equal(chain_level(&top, 4).texels[0], 0xFF000001);
    g_free(top.texels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_level_is_the_area_average_rounded_once),
        cmocka_unit_test(flat_colours_stay_exactly_as_they_are),
        cmocka_unit_test(faint_stars_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
