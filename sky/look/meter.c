#include "sky/look/meter.h"

#include <glib.h>

#include "sky/shaping.h"

// The histogram spans all the light that a texel can hold.
enum { DARKEST_STOP = -24, STOPS = 40, BINS_PER_STOP = 8, BINS = STOPS * BINS_PER_STOP };

// Where the middle tones land before the tone map, and where the highlights may.
#define NIGHT_KEY 0.09f
#define DAY_KEY 0.32f
#define HIGHLIGHT 1.1f
// The middle tones, as saved, that are taken for full night and full day.
#define NIGHT_LIGHT 0.02f
#define DAY_LIGHT 0.4f
#define MOST_8_BIT_GAIN 2.0f

typedef struct {
    float weights[BINS], total;
} Histogram;

// Pictures mostly show the horizon and the sky above it, so the ground counts for little. Black is
// left out: no gain changes it.
static Histogram histogram_of(const Survey *survey) {
    Histogram histogram = {0};
    for (int row = 0; row < SURVEY_ROWS; row++) {
        float weight = survey->area[row] * (0.1f + ramp(-25, 0, survey_elevation(row)));
        for (int column = 0; column < SURVEY_COLUMNS; column++) {
            float luminance = light_luminance(survey->light[row][column]);
            if (luminance <= 0)
                continue;
            int bin = (int)((log2f(luminance) - DARKEST_STOP) * BINS_PER_STOP);
            histogram.weights[CLAMP(bin, 0, BINS - 1)] += weight;
            histogram.total += weight;
        }
    }
    return histogram;
}

// The geometric mean of the light between two ranks, 0 being the darkest and 1 the brightest.
static float light_between(const Histogram *histogram, float from, float to) {
    float rank = 0, stops = 0;
    for (int bin = 0; bin < BINS; bin++) {
        float next = rank + histogram->weights[bin] / histogram->total;
        float share = ramp(from, to, next) - ramp(from, to, rank);
        stops += share * (((float)bin + 0.5f) / BINS_PER_STOP + DARKEST_STOP);
        rank = next;
    }
    return exp2f(stops);
}

// Like an eye, it adapts only in part to a dim sky, so that night still looks like night.
static float hdr_gain(const Histogram *histogram) {
    float middle = light_between(histogram, 0.3f, 0.9f);
    float day = ramp(log2f(NIGHT_LIGHT), log2f(DAY_LIGHT), log2f(middle));
    float gain = NIGHT_KEY * powf(DAY_KEY / NIGHT_KEY, day) / middle;
    float safe = HIGHLIGHT / light_between(histogram, 0.9f, 0.97f);
    return gain > safe ? sqrtf(gain * safe) : gain;
}

// Its maker has exposed an 8-bit sky already, and dimming would turn its whites grey. So it is only
// lifted, a little, into room that its highlights leave unused.
static float eight_bit_gain(const Histogram *histogram) {
    float room = 0.7f / light_between(histogram, 0.98f, 1);
    return CLAMP(room, 1, MOST_8_BIT_GAIN);
}

float meter_gain(const Survey *survey, bool hdr) {
    Histogram histogram = histogram_of(survey);
    if (histogram.total == 0)
        return 1;
    return hdr ? hdr_gain(&histogram) : eight_bit_gain(&histogram);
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
