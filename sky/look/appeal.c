// A sky's usual look changes with elevation and little with azimuth. So whatever differs from the
// rest of its row is a feature, while a plain horizon or gradient, however strong, is not.
#include "sky/look/appeal.h"

#include <stdlib.h>

#include "sky/shaping.h"

// Lightness and two axes of hue, in which equal distances look about equally different.
typedef Light Colour;
typedef Colour ColourMap[SURVEY_ROWS][SURVEY_COLUMNS];

typedef struct {
    ColourMap sharp, soft;
    Colour usual[SURVEY_ROWS];
} Colours;

static Colour colour_of(Light light) {
    light /= 1 + 0.5f * light_luminance(light); // highlights roll off, as under a tone map
    float r = sqrtf(light[0]), g = sqrtf(light[1]), b = sqrtf(light[2]);
    return (Colour){0.3f * r + 0.6f * g + 0.1f * b, r - g, 0.4f * (r + g) - 0.8f * b};
}

static float distance(Colour a, Colour b) {
    Colour squares = (a - b) * (a - b);
    return sqrtf(squares[0] + squares[1] + squares[2]);
}

static int wrap(int column) {
    return (column + SURVEY_COLUMNS) % SURVEY_COLUMNS;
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
        int x = wrap(column + step);
        sum += map[row_above(row)][x] + map[row][x] + map[row_below(row)][x];
    }
    return sum / 9;
}

static void find_colours(const Survey *survey, float gain, Colours *colours) {
    for (int row = 0; row < SURVEY_ROWS; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++)
            colours->sharp[row][column] = colour_of(survey->light[row][column] * gain);
    for (int row = 0; row < SURVEY_ROWS; row++) {
        Colour sum = {0};
        for (int column = 0; column < SURVEY_COLUMNS; column++)
            sum += colours->soft[row][column] = around(colours->sharp, row, column);
        colours->usual[row] = sum / (float)SURVEY_COLUMNS;
    }
}

// Whether, all the way round, the sky differs from what lies below it. In space it does not.
static bool has_horizon(const Colours *colours) {
    enum { LEVEL = SURVEY_ROWS / 2, BAND = 45 / CELL_DEGREES };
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

static void judge_cell(const Colours *colours, int row, int column, Appeal *appeal) {
    const Colour *cells = colours->sharp[row];
    Colour soft = colours->soft[row][column];
    float detail = distance(cells[column], (cells[wrap(column - 1)] + cells[wrap(column + 1)]) / 2);
    float rarity = distance(soft, colours->usual[row]);
    float vividness = distance(soft, (Colour){soft[0]});
    float lit = at_most(soft[0], 0.6f);
    float weight = appeal->has_horizon ? 0.3f + 0.7f * ramp(-12, 0, survey_elevation(row)) : 1;
    // A large dark mass is rare too, but it is a wall or a thicket in the way.
    float welcome = ramp(0.3f, 1, (soft[0] + 0.02f) / (colours->usual[row][0] + 0.02f));
    appeal->scenery[row][column] = weight * (sqrtf(detail) + 0.4f * vividness + 0.4f * lit);
    appeal->subject[row][column] = weight * rarity * (0.3f + 0.7f * welcome);
}

// The sun, the moon or their glow: the brightest place, as far as it outshines the whole sky.
static void add_sun(const Survey *survey, Appeal *appeal) {
    float peak = 0, mean = 0;
    int sun_row = 0, sun_column = 0;
    int rows = appeal->has_horizon ? SURVEY_ROWS / 2 + 1 : SURVEY_ROWS;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++) {
            float luminance = light_luminance(survey->light[row][column]);
            float glow = light_luminance(around(survey->light, row, column)) + 0.2f * luminance;
            mean += luminance * survey->area[row];
            if (glow > peak)
                peak = glow, sun_row = row, sun_column = column;
        }
    if (mean > 0)
        appeal->subject[sun_row][sun_column] += 25 * ramp(2, 5, log2f(peak / mean));
}

bool appeal_judge(const Survey *survey, float gain, Appeal *appeal) {
    Colours *colours = malloc(sizeof *colours);
    if (!colours)
        return false;
    find_colours(survey, gain, colours);
    appeal->has_horizon = has_horizon(colours);
    for (int row = 0; row < SURVEY_ROWS; row++)
        for (int column = 0; column < SURVEY_COLUMNS; column++)
            judge_cell(colours, row, column, appeal);
    add_sun(survey, appeal);
    free(colours);
    return true;
}
