// ICC profiles.
#include <lcms2.h>
#include <math.h>
#include <png.h>
#include <turbojpeg.h>
#include <zlib.h>

#include "tests/support/decoding.h"

enum { WIDTH = 50, HEIGHT = 300 };

static const cmsCIExyY d65 = {0.3127, 0.3290, 1};
static const cmsCIExyYTRIPLE srgb_primaries = {{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};

static Buffer bytes_of_profile(cmsHPROFILE profile) {
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile, NULL, &size);
    Buffer bytes = {g_malloc(size), size, size};
    assert_true(cmsSaveProfileToMem(profile, bytes.data, &size));
    cmsCloseProfile(profile);
    return bytes;
}

// Grey if there are no primaries.
static Buffer make_profile(const cmsCIExyYTRIPLE *primaries, double gamma) {
    cmsToneCurve *curve = cmsBuildGamma(NULL, gamma);
    cmsHPROFILE profile =
        primaries ? cmsCreateRGBProfile(&d65, primaries, (cmsToneCurve *[]){curve, curve, curve})
                  : cmsCreateGrayProfile(&d65, curve);
    cmsFreeToneCurve(curve);
    return bytes_of_profile(profile);
}

static Buffer adobe_rgb(void) {
    return make_profile(&(cmsCIExyYTRIPLE){{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}}, 2.2);
}

static Picture as_adobe_rgb(const Picture *picture) {
    g_auto(LightPicture) light = light_of_picture(picture);
    Picture converted = picture_new(picture->width, picture->height);
    for (int i = 0; i < picture->width * picture->height; i++) {
        const float *rgb = light.rgb + 3 * i;
        double wider[3] = {0.7152 * rgb[0] + 0.2848 * rgb[1], rgb[1],
                           0.0412 * rgb[1] + 0.9588 * rgb[2]};
        for (int c = 0; c < 3; c++)
            converted.rgba[4 * i + c] = lround(255 * pow(wider[c], 1 / 2.2));
    }
    return converted;
}

// These three free the profile.
static Buffer png_with_profile(Buffer file, Buffer profile) {
    size_t size = compressBound(profile.size);
    Buffer chunk = {g_malloc(size), 0, size};
    assert_int_equal(compress(chunk.data, &size, profile.data, profile.size), Z_OK);
    chunk.size = size;
    insert_bytes(&chunk, 0, "name\0", 6);
    insert_png_chunk(&file, "iCCP", chunk);
    buffer_free(&profile);
    return file;
}

static Buffer jpeg_with_profile(Buffer file, Buffer profile) {
    size_t length = profile.size + 16;
    insert_bytes(&profile, 0, "ICC_PROFILE\0\1\1", 14);
    insert_bytes(&profile, 0, (uint8_t[]){0xFF, 0xE2, length >> 8, length}, 4);
    insert_bytes(&file, 2, profile.data, profile.size);
    buffer_free(&profile);
    return file;
}

static Buffer bmp_with_profile(Buffer file, Buffer profile) {
    insert_bytes(&file, 54, (uint8_t[84]){0}, 84);
    set_number(&file, 10, 138 | 124ull << 32, 8);
    memcpy(file.data + 70, "DEBM", 4);
    set_number(&file, 126, (file.size - 14) | profile.size << 32, 8);
    put_bytes(&file, profile.data, profile.size);
    buffer_free(&profile);
    return file;
}

static void a_wider_space_is_converted_in_every_format(G_GNUC_UNUSED void **state) {
    g_auto(Picture) expected = sample_picture(WIDTH, HEIGHT);
    g_auto(Picture) stored = as_adobe_rgb(&expected);
    assert_true(picture_psnr(&stored, &expected) < 30);
    check_decodes_to(png_with_profile(picture_to_png(&stored), adobe_rgb()), &expected, 50, "PNG");
    check_decodes_to(bmp_with_profile(picture_to_bmp(&stored), adobe_rgb()), &expected, 50, "BMP");
    check_decodes_to(jpeg_with_profile(picture_to_jpeg(&stored, 100), adobe_rgb()), &expected, 44,
                     "JPEG");
    Buffer webp = picture_to_webp(&stored);
    insert_webp_chunk(&webp, "ICCP", adobe_rgb());
    check_decodes_to(webp, &expected, 50, "WebP");
}

static void srgb_and_unusable_profiles_change_nothing(G_GNUC_UNUSED void **state) {
    g_auto(Picture) picture = sample_picture(WIDTH, HEIGHT);
    Buffer cut = adobe_rgb();
    cut.size = 150;
    Buffer profiles[] = {bytes_of_profile(cmsCreate_sRGBProfile()), cut, make_profile(NULL, 1)};
    for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++)
        check_decodes_to(png_with_profile(picture_to_png(&picture), profiles[i]), &picture, EXACTLY,
                         "PNG");
}

// A press whose black ink prints nothing, and whose cyan alone darkens the paper, to a grey.
static int print_inks(const cmsUInt16Number inks[], cmsUInt16Number lab[],
                      void *unused G_GNUC_UNUSED) {
    cmsFloat2LabEncodedV2(lab, &(cmsCIELab){100 - 100.0 * inks[0] / 65535, 0, 0});
    return true;
}

static Buffer press_profile(void) {
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(profile, 2.1);
    cmsSetDeviceClass(profile, cmsSigOutputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    cmsPipeline *pipeline = cmsPipelineAlloc(NULL, 4, 3);
    cmsStage *table = cmsStageAllocCLut16bit(NULL, 2, 4, 3, NULL);
    cmsStageSampleCLut16bit(table, print_inks, NULL, 0);
    cmsPipelineInsertStage(pipeline, cmsAT_END, table);
    assert_true(cmsWriteTag(profile, cmsSigAToB0Tag, pipeline));
    cmsPipelineFree(pipeline);
    return bytes_of_profile(profile);
}

static void inks_are_converted_by_their_profile(G_GNUC_UNUSED void **state) {
    g_auto(Picture) inks = picture_new(WIDTH, HEIGHT), expected = picture_new(WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        uint8_t no_cyan = 100 + i / WIDTH / 2; // JPEG stores inks inverted
        memcpy(inks.rgba + 4 * i, (uint8_t[]){no_cyan, 200, 90, 128}, 4);
        double light = pow((100 * no_cyan / 255.0 + 16) / 116, 3);
        memset(expected.rgba + 4 * i, (int)lround(255 * (1.055 * pow(light, 1 / 2.4) - 0.055)), 3);
    }
    Buffer file = picture_to_jpeg_as(&inks, TJPF_CMYK, TJSAMP_444, 0);
    check_decodes_to(jpeg_with_profile(file, press_profile()), &expected, 42, "CMYK");
}

// Every grey, as 16-bit linear light.
static Buffer linear_png(const Picture *greys, bool color) {
    g_auto(LightPicture) light = light_of_picture(greys);
    uint16_t samples[3 * 256];
    for (int i = 0; i < 3 * 256; i++)
        samples[color ? i : i / 3] = lroundf(65535 * light.rgb[i]);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = 256,
                     .height = 1,
                     .format = color ? PNG_FORMAT_LINEAR_RGB : PNG_FORMAT_LINEAR_Y};
    size_t size = 4096;
    uint8_t *data = g_malloc(size);
    check(png_image_write_to_memory(&png, data, &size, 0, samples, 0, NULL), "%s", png.message);
    return png_with_profile((Buffer){data, size, size},
                            make_profile(color ? &srgb_primaries : NULL, 1));
}

static void sixteen_linear_bits_keep_their_shadows(G_GNUC_UNUSED void **state) {
    g_auto(Picture) greys = picture_new(256, 1);
    for (int i = 0; i < 256; i++)
        memset(picture_at(&greys, i, 0), i, 3);
    check_decodes_to(linear_png(&greys, true), &greys, 52, "in colour");
    check_decodes_to(linear_png(&greys, false), &greys, 52, "in grey");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wider_space_is_converted_in_every_format),
        cmocka_unit_test(srgb_and_unusable_profiles_change_nothing),
        cmocka_unit_test(inks_are_converted_by_their_profile),
        cmocka_unit_test(sixteen_linear_bits_keep_their_shadows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
