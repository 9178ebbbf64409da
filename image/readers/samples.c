#include "image/readers/samples.h"

#include <glib.h>
#include <lcms2.h>
#include <stdlib.h>

#include "base/parallel.h"

enum { ROWS_PER_TASK = 128, PROBE_STEPS = 9 };

typedef struct {
    const Samples *samples;
    Image *into;
    cmsHTRANSFORM transform; // or NULL
} Conversion;

static cmsUInt32Number lcms_format(const Samples *samples) {
    static const cmsUInt32Number models[] = {
        [MODEL_GREY] = COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1),
        [MODEL_RGB] = COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3),
        [MODEL_CMYK] = COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | FLAVOR_SH(1),
    };
    cmsUInt32Number model = models[samples->model];
    return model | EXTRA_SH(samples->channels - T_CHANNELS(model)) | BYTES_SH(1 + samples->wide);
}

// NULL if the profile does not fit the format.
static cmsHTRANSFORM transform_to_srgb(cmsHPROFILE from, cmsUInt32Number format,
                                       cmsUInt32Number flags) {
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    if (!srgb)
        return NULL;
    cmsHTRANSFORM transform =
        cmsCreateTransform(from, format, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, flags);
    cmsCloseProfile(srgb);
    return transform;
}

// sRGB comes in many profiles under many names, so it is told by what it does to a grid of colours.
static bool is_srgb_in_effect(cmsHPROFILE profile) {
    cmsHTRANSFORM transform = transform_to_srgb(profile, TYPE_RGB_8, cmsFLAGS_NOOPTIMIZE);
    if (!transform)
        return false;
    static const uint8_t steps[PROBE_STEPS] = {0, 8, 24, 48, 88, 128, 176, 216, 255};
    int change = 0;
    for (int i = 0; i < PROBE_STEPS * PROBE_STEPS * PROBE_STEPS && change <= 2; i++) {
        uint8_t in[3] = {steps[i % PROBE_STEPS], steps[i / PROBE_STEPS % PROBE_STEPS],
                         steps[i / PROBE_STEPS / PROBE_STEPS]};
        uint8_t out[4] = {0};
        cmsDoTransform(transform, in, out, 1);
        for (int channel = 0; channel < 3; channel++)
            change = MAX(change, abs(out[channel] - in[channel]));
    }
    cmsDeleteTransform(transform);
    return change <= 2;
}

static cmsHTRANSFORM needed_transform(const Samples *samples) {
    if (samples->profile.size == 0)
        return NULL;
    cmsHPROFILE profile = cmsOpenProfileFromMem(samples->profile.data, samples->profile.size);
    if (!profile)
        return NULL;
    // Without its curves kept apart, the table that lcms2 makes is coarse in a linear file's
    // shadows.
    cmsUInt32Number flags = cmsFLAGS_CLUT_PRE_LINEARIZATION | cmsFLAGS_CLUT_POST_LINEARIZATION;
    cmsHTRANSFORM transform =
        is_srgb_in_effect(profile) ? NULL : transform_to_srgb(profile, lcms_format(samples), flags);
    cmsCloseProfile(profile);
    return transform;
}

static inline Texel sample_at(const void *row, bool wide, size_t index) {
    return wide ? (((const uint16_t *)row)[index] + 128) / 257 : ((const uint8_t *)row)[index];
}

static void convert_without_profile(const Samples *samples, const void *row, size_t width,
                                    Texel *texels) {
    size_t step = samples->model != MODEL_GREY, channels = samples->channels;
    bool wide = samples->wide, inked = samples->model == MODEL_CMYK;
    for (size_t x = 0, at = 0; x < width; x++, at += channels) {
        Texel r = sample_at(row, wide, at), g = sample_at(row, wide, at + step),
              b = sample_at(row, wide, at + 2 * step);
        if (inked) {
            Texel white = sample_at(row, wide, at + 3);
            r = (r * white + 127) / 255;
            g = (g * white + 127) / 255;
            b = (b * white + 127) / 255;
        }
        texels[x] = r | g << 8 | b << 16 | TEXEL_OPAQUE;
    }
}

static void convert_rows(void *context, int task) {
    const Conversion *conversion = context;
    const Samples *samples = conversion->samples;
    size_t width = conversion->into->width, stride = width * samples->channels << samples->wide;
    int end = MIN((task + 1) * ROWS_PER_TASK, conversion->into->height);
    for (int y = task * ROWS_PER_TASK; y < end; y++) {
        const uint8_t *row = (const uint8_t *)samples->data + y * stride;
        Texel *texels = conversion->into->texels + y * width;
        if (!conversion->transform) {
            convert_without_profile(samples, row, width, texels);
            continue;
        }
        cmsDoTransform(conversion->transform, row, texels, width);
        for (size_t x = 0; x < width; x++)
            texels[x] |= TEXEL_OPAQUE;
    }
}

void samples_to_texels(const Samples *samples, Image *into) {
    Conversion conversion = {samples, into, needed_transform(samples)};
    if (conversion.transform || samples->data != into->texels || samples->model == MODEL_CMYK)
        parallel_for((into->height + ROWS_PER_TASK - 1) / ROWS_PER_TASK, convert_rows, &conversion);
    if (conversion.transform)
        cmsDeleteTransform(conversion.transform);
}
