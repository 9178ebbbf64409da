// A sky's usual look changes with elevation and little with azimuth. So whatever differs from the
// rest of its row is a feature, while a plain horizon or gradient, however strong, is not. In
// space, where rows mean nothing, a feature is whatever differs from the whole.
#include "sky/look/appeal.h"

#include <glib.h>
#include <stdlib.h>

#include "sky/shaping.h"

#define SUN_APPEAL 30.0f // in one cell; the others have less than 1

// The first row below the horizon, and how many to either side tell whether there is one.
enum { LEVEL = SURVEY_ROWS / 2, BAND = 45 / CELL_DEGREES };

// Lightness and two axes of hue, in which equal distances look about equally different.
typedef Light Colour;
typedef Colour ColourMap[SURVEY_ROWS][SURVEY_COLUMNS];

typedef struct {
    ColourMap sharp, soft;
    Colour mean;
} Colours;

static Colour colour_of(Light light) {
    light /= 1 + 0.5f * light_luminance(light); // highlights roll off, as under a tone map
    float r = sqrtf(light[0]), g = sqrtf(light[1]), b = sqrtf(light[2]);
    return (Colour){0.3f * r + 0.6f * g + 0.1f * b, r - g, 0.4f * (r + g) - 0.8f * b};
}

static float length_squared(Colour colour) {
    Colour squares = colour * colour;
    return squares[0] + squares[1] + squares[2];
}

static float distance(Colour a, Colour b) {
    return sqrtf(length_squared(a - b));
}

static int row_above(int row) {
    return row > 0 ? row - 1 : row;
}

static int row_below(int row) {
    return row < SURVEY_ROWS - 1 ? row + 1 : row;
}

// The mean of a cell and its eight neighbours.
static Light around(const Light map[][SURVEY_COLUMNS], int row, int column) {
    Light sum = {0};
    for (int step = -1; step <= 1; step++) {
        int x = survey_wrap(column + step);
        sum += map[row_above(row)][x] + map[row][x] + map[row_below(row)][x];
    }
    return sum / 9;
}

static void find_colours(const Survey *survey, float gain, Colours *colours) {
    for (int row = 0; row < SURVEY_ROWS; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++)
            colours->sharp[row][column] = colour_of(survey->light[row][column] * gain);
    colours->mean = (Colour){0};
    for (int row = 0; row < SURVEY_ROWS; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++) {
            colours->soft[row][column] = around(colours->sharp, row, column);
            colours->mean += colours->sharp[row][column] * survey->area[row];
        }
}

// Whether, most of the way round, the sky differs from what lies below it.
static bool has_ground(const Colours *colours) {
    int differing = 0;
    for (int column = 0; column < SURVEY_COLUMNS; column++) {
        float difference = 0;
        for (int i = 0; i < BAND; i++)
            difference +=
                distance(colours->soft[LEVEL - 1 - i][column], colours->soft[LEVEL + i][column]);
        differing += difference > 0.04f * BAND;
    }
    return differing > SURVEY_COLUMNS * 3 / 4;
}

// Whether colour changes more with elevation than with azimuth, as over a mirror-like sea.
static bool is_layered(const Colours *colours) {
    float with_elevation = 0, with_azimuth = 0;
    for (int row = LEVEL - BAND; row < LEVEL + BAND; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++) {
            Colour own = colours->soft[row][column];
            with_elevation += distance(own, colours->soft[row - BAND / 2][column]);
            with_azimuth += distance(own, colours->soft[row][survey_wrap(column + BAND / 2)]);
        }
    return with_elevation > 1.5f * with_azimuth + 0.01f * (2 * BAND * SURVEY_COLUMNS);
}

static float detail_at(const Colours *colours, int row, int column) {
    const Colour *cells = colours->sharp[row];
    return distance(cells[column],
                    (cells[survey_wrap(column - 1)] + cells[survey_wrap(column + 1)]) / 2);
}

static float ground_blankness(const Colours *colours) {
    enum { FIRST = 96 / CELL_DEGREES, ROWS = 15 / CELL_DEGREES }; // what a picture would show of it
    float detail = 0;
    for (int row = FIRST; row < FIRST + ROWS; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++)
            detail += detail_at(colours, row, column);
    return ramp(0.004f, 0.001f, detail / (ROWS * SURVEY_COLUMNS));
}

// How far a cell's colour is from the nearest that its row has elsewhere. Hue counts for more than
// lightness, which the sun's side of any sky has to itself.
static float rarity(const Colour row[SURVEY_COLUMNS], int column) {
    enum { NEIGHBOURHOOD = 36 / CELL_DEGREES, STEP = 18 / CELL_DEGREES };
    float nearest = INFINITY;
    for (int away = NEIGHBOURHOOD; away <= SURVEY_COLUMNS - NEIGHBOURHOOD; away += STEP) {
        Colour difference = (row[column] - row[survey_wrap(column + away)]) * (Colour){0.5f, 2, 1};
        nearest = at_most(nearest, length_squared(difference));
    }
    return sqrtf(nearest);
}

static void judge_cell(const Colours *colours, int row, int column, Appeal *appeal) {
    Colour soft = colours->soft[row][column];
    float detail = sqrtf(at_most(detail_at(colours, row, column), 0.1f));
    float vividness = distance(soft, (Colour){soft[0]});
    // Neither a dark mass nor a burnt-out one is worth a picture, however rare.
    float exposed = ramp(0, 0.4f, colours->sharp[row][column][0]) - 2 * ramp(0.7f, 1.1f, soft[0]);
    float weight = appeal->has_horizon ? 0.3f + 0.7f * ramp(-21, -9, survey_elevation(row)) : 1;
    appeal->scenery[row][column] = weight * (detail + 0.3f * vividness + 0.15f * (exposed + 1));
    float shapely = at_least(exposed, 0) * (0.5f + 12 * detail); // a smooth patch is no landmark
    float rare =
        appeal->has_horizon ? rarity(colours->soft[row], column) : distance(soft, colours->mean);
    appeal->subject[row][column] = weight * shapely * rare;
}

// By how much a cell outshines the brightest of eight round it, `reach` cells away.
static float prominence(const Survey *survey, int row, int column, int reach) {
    float own = light_luminance(survey->light[row][column]), rim = 0;
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++) {
            int step = down && across ? (reach + 1) * 2 / 3 : reach;
            int y = CLAMP(row + down * step, 0, SURVEY_ROWS - 1);
            if (down || across)
                rim = at_least(
                    rim, light_luminance(survey->light[y][survey_wrap(column + across * step)]));
        }
    return at_least(own - rim, 0);
}

// How much a cell is like a sun: the heart of a glow, or better a small disc. A white cloud or a
// burnt-out sky is neither.
static float radiance(const Survey *survey, int row, int column) {
    float glow = light_luminance(around(survey->light, row, column));
    return at_most(glow, 3 * prominence(survey, row, column, 12 / CELL_DEGREES)) +
           4 * prominence(survey, row, column, 6 / CELL_DEGREES);
}

// The sun, the moon or a lamp: the most radiant place, as far as it outshines the whole sky and is
// more than a star.
static void add_sun(const Survey *survey, float gain, Appeal *appeal) {
    int cells = (appeal->has_horizon ? LEVEL + 1 : SURVEY_ROWS) * SURVEY_COLUMNS, sun = 0;
    float brightest = 0, mean = 0, peak = 0;
    for (int i = 0; i < cells; i++) {
        float luminance = light_luminance(survey->light[i / SURVEY_COLUMNS][i % SURVEY_COLUMNS]);
        brightest = at_least(brightest, luminance);
        mean += luminance / (float)cells;
    }
    for (int i = 0; i < cells; i++) {
        int row = i / SURVEY_COLUMNS, column = i % SURVEY_COLUMNS;
        if (light_luminance(survey->light[row][column]) < 0.8f * brightest)
            continue;
        float found = radiance(survey, row, column);
        if (found > peak) {
            peak = found;
            sun = i;
        }
    }
    if (mean == 0)
        return;
    // Only the sun itself, in an HDR sky, is so far ahead, and it is worth the glare around it.
    float lead = peak / mean, worth = ramp(3.5f, 8, lead) + 1.5f * ramp(100, 1000, lead);
    appeal->subject[sun / SURVEY_COLUMNS][sun % SURVEY_COLUMNS] +=
        SUN_APPEAL * worth * ramp(0, 1, peak * gain);
}

bool appeal_judge(const Survey *survey, float gain, Appeal *appeal) {
    Colours *colours = malloc(sizeof *colours);
    if (!colours)
        return false;
    find_colours(survey, gain, colours);
    appeal->has_horizon = has_ground(colours) || is_layered(colours);
    appeal->blank_ground = appeal->has_horizon ? ground_blankness(colours) : 0;
    for (int row = 0; row < SURVEY_ROWS; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++)
            judge_cell(colours, row, column, appeal);
    add_sun(survey, gain, appeal);
    free(colours);
    return true;
}
