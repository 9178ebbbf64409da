#include "sky/look/meter.h"

#include <glib.h>

#include "sky/shaping.h"

// The histogram spans all the light that a texel can hold.
enum { DARKEST_STOP = -24, STOPS = 40, BINS_PER_STOP = 8, BINS = STOPS * BINS_PER_STOP };

// Where the middle tones land before the tone map, which darkens shadows further.
#define NIGHT_KEY 0.08f
#define DAY_KEY 0.42f
// The middle tones, as saved, that are taken for full night and full day.
#define NIGHT_LIGHT 0.06f
#define DAY_LIGHT 0.35f
#define MOST_CHANGE_FOR_VIEW 2.5f
#define MOST_8_BIT_GAIN 2.0f

typedef struct {
    float weights[BINS], total;
} Histogram;

// Black is left out: no gain changes it.
static void histogram_add(Histogram *histogram, Light light, float weight) {
    float luminance = light_luminance(light);
    if (luminance <= 0)
        return;
    int bin = (int)((log2f(luminance) - DARKEST_STOP) * BINS_PER_STOP);
    histogram->weights[CLAMP(bin, 0, BINS - 1)] += weight;
    histogram->total += weight;
}

// Pictures mostly show the horizon and the sky above it, so the ground counts for little.
static Histogram histogram_of_sky(const Survey *survey) {
    Histogram histogram = {0};
    for (int row = 0; row < SURVEY_ROWS; row++) {
        float weight = survey->area[row] * (0.1f + ramp(-25, 0, survey_elevation(row)));
        for (int column = 0; column < SURVEY_COLUMNS; column++)
            histogram_add(&histogram, survey->light[row][column], weight);
    }
    return histogram;
}

static Histogram histogram_of_view(const Survey *survey, Aim aim) {
    enum { HALF_WIDTH = 39 / CELL_DEGREES, HALF_HEIGHT = 27 };
    Histogram histogram = {0};
    for (int row = 0; row < SURVEY_ROWS; row++) {
        if (fabsf(survey_elevation(row) - (float)aim.pitch) > HALF_HEIGHT)
            continue;
        for (int i = -HALF_WIDTH; i <= HALF_WIDTH; i++)
            histogram_add(&histogram, survey->light[row][survey_wrap(aim.yaw / CELL_DEGREES + i)],
                          survey->area[row]);
    }
    return histogram;
}

// The typical light between two ranks, 0 being the darkest and 1 the brightest. It is a mean of
// cube roots, as lightness is, which neither deep shadows nor lamps can drag far.
static float light_between(const Histogram *histogram, float from, float to) {
    float rank = 0, root = 0;
    for (int bin = 0; bin < BINS; bin++) {
        float next = rank + histogram->weights[bin] / histogram->total;
        float share = ramp(from, to, next) - ramp(from, to, rank);
        root += share * exp2f((((float)bin + 0.5f) / BINS_PER_STOP + DARKEST_STOP) / 3);
        rank = next;
    }
    return root * square(root);
}

static float middle_tones(const Histogram *histogram) {
    return light_between(histogram, 0.1f, 0.95f);
}

// 0 at night and 1 by day.
static float share_of_day(float middle) {
    return ramp(log2f(NIGHT_LIGHT), log2f(DAY_LIGHT), log2f(middle));
}

// Like an eye, it adapts only in part to a dim sky, so that night still looks like night.
static float hdr_gain(const Histogram *histogram) {
    float middle = middle_tones(histogram);
    return NIGHT_KEY * powf(DAY_KEY / NIGHT_KEY, share_of_day(middle)) / middle;
}

// Its maker has exposed an 8-bit sky already, and dimming would turn its whites grey. So it is only
// lifted, a little, into room that its highlights leave unused.
static float eight_bit_gain(const Histogram *histogram) {
    float room = 0.7f / light_between(histogram, 0.98f, 1);
    return CLAMP(room, 1, MOST_8_BIT_GAIN);
}

float meter_gain(const Survey *survey, bool hdr) {
    Histogram histogram = histogram_of_sky(survey);
    if (histogram.total == 0)
        return 1;
    return hdr ? hdr_gain(&histogram) : eight_bit_gain(&histogram);
}

float meter_gain_for_view(const Survey *survey, float gain, Aim aim) {
    Histogram sky = histogram_of_sky(survey), view = histogram_of_view(survey, aim);
    if (view.total == 0)
        return gain;
    // By day a view may be brighter than the rest. At night that would pass for dusk.
    float middle = middle_tones(&sky);
    float change = powf(middle / middle_tones(&view), 1 - 0.5f * share_of_day(middle));
    return gain * CLAMP(change, 1 / MOST_CHANGE_FOR_VIEW, MOST_CHANGE_FOR_VIEW);
}

unsigned meter_average(const Survey *survey, float gain) {
    Light sum = {0};
    for (int row = 0; row < SURVEY_ROWS; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++) {
            Light light = survey->light[row][column] * gain;
            float peak = at_least(at_least(light[0], light[1]), at_least(light[2], 1));
            sum += light * (survey->area[row] / peak);
        }
    Texel texel;
    texels_from_light((float *)&sum, 1, false, &texel);
    return GUINT32_SWAP_LE_BE(texel) >> 8;
}
