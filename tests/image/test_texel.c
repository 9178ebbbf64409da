#include <math.h>

#include "image/texel.h"
#include "tests/support/check.h"

enum { COUNT = 4003 }; // not a whole number of lanes

static void every_byte_survives_a_round_trip(G_GNUC_UNUSED void **state) {
    for (Texel byte = 0; byte < 256; byte++) {
        Texel texel = byte | (255 - byte) << 8 | (byte ^ 85) << 16 | TEXEL_OPAQUE, again;
        float light[4];
        texels_to_light(&texel, 1, false, light);
        double encoded = byte / 255.0;
        assert_float_equal(
            light[0], byte <= 10 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4), 1e-6);
        texels_from_light(light, 1, false, &again);
        assert_int_equal(again, texel);
    }
}

// As the OpenGL specification has it.
static Texel pack_by_the_book(const float light[3]) {
    double most = fmaxf(light[0], fmaxf(light[1], light[2]));
    int exponent = (int)fmax(-16, floor(log2(most))) + 16;
    exponent += floor(ldexp(most, 24 - exponent) + 0.5) == 512;
    Texel texel = (Texel)exponent << 27;
    for (int c = 0; c < 3; c++)
        texel |= (Texel)floor(ldexp(light[c], 24 - exponent) + 0.5) << 9 * c;
    return texel;
}

static void hdr_texels_are_opengls(G_GNUC_UNUSED void **state) {
    static float light[COUNT][4], again[COUNT][4];
    static Texel texels[COUNT];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < COUNT; i++)
        for (int c = 0; c < 4; c++)
            light[i][c] = ldexp(g_rand_double(random), i % 42 - 26);
    light[0][0] = light[COUNT - 1][1] = 0.9999f; // rounds up into the next exponent
    texels_from_light(light[0], COUNT, true, texels);
    texels_to_light(texels, COUNT, true, again[0]);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(texels[i], pack_by_the_book(light[i]));
        for (int c = 0; c < 3; c++)
            assert_true(again[i][c] ==
                        ldexp(texels[i] >> 9 * c & 511, (int)(texels[i] >> 27) - 24));
    }
}

static void bad_light_is_none_and_too_much_is_the_most(G_GNUC_UNUSED void **state) {
    const float light[5][4] = {{NAN, -1, -INFINITY, NAN},
                               {INFINITY, 1e30f, 65500},
                               {NAN, 1, -0.0f},
                               {-NAN, -1e30f, 0},
                               {INFINITY, NAN, INFINITY}};
    const Texel hdr[5] = {0, 0xFFFFFFFF, 16u << 27 | 256 << 9, 0, 0xFFFC01FF};
    const Texel bytes[5] = {0xFF000000, 0xFFFFFFFF, 0xFF00FF00, 0xFF000000, 0xFFFF00FF};
    Texel texels[5];
    texels_from_light(light[0], 5, true, texels);
    assert_memory_equal(texels, hdr, sizeof hdr);
    texels_from_light(light[0], 5, false, texels);
    assert_memory_equal(texels, bytes, sizeof bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_survives_a_round_trip),
        cmocka_unit_test(hdr_texels_are_opengls),
        cmocka_unit_test(bad_light_is_none_and_too_much_is_the_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
