// Scores every aim by laying a picture's frame over the sky's appeal. Places in the frame are x to
// the right and y up, in half heights from its centre.
#include "sky/look/framing.h"

#include <string.h>

#include "sky/shaping.h"

enum {
    EASY_PITCH = 12,         // puts the horizon a third of the way up
    BLANK_GROUND_PITCH = 21, // and this, a sixth
    LOWEST_PITCH = 6,
    HIGHEST_PITCH = 24, // keeps it just in the picture
    STEEPEST_PITCH = 72,
    PITCH_STEP = 3,
};

#define FOCAL_LENGTH 1.732f
#define WIDEST (16.0f / 9)
// A third of the way across a 3:2 picture, which is well inside a square one too.
#define THIRD 0.45f

static float scenery_weight(float x, float y) {
    return smooth_ramp(WIDEST, 0.9f, fabsf(x)) * smooth_ramp(1.05f, 0.8f, fabsf(y));
}

static float subject_weight(float x, float y) {
    float across = fabsf(x) < THIRD ? 0.7f + 0.3f * fabsf(x) / THIRD : ramp(1.1f, THIRD, fabsf(x));
    return across * smooth_ramp(1, 0.5f, fabsf(y));
}

// Adds one row's part to the score of every yaw. Returns how much of the frame the row fills.
static float score_row(const Appeal *appeal, int row, int pitch, const float turns[][2],
                       float scores[restrict SURVEY_COLUMNS]) {
    // Twice round, so that each shift is one straight run.
    float scenery[2 * SURVEY_COLUMNS], subject[2 * SURVEY_COLUMNS], filled = 0;
    for (int lap = 0; lap < 2; lap++) {
        memcpy(scenery + lap * SURVEY_COLUMNS, appeal->scenery[row], sizeof appeal->scenery[row]);
        memcpy(subject + lap * SURVEY_COLUMNS, appeal->subject[row], sizeof appeal->subject[row]);
    }
    float up = sinf(survey_elevation(row) * DEGREES), out = cosf(survey_elevation(row) * DEGREES);
    float rise = sinf((float)pitch * DEGREES), run = cosf((float)pitch * DEGREES);
    for (int shift = 0; shift < SURVEY_COLUMNS; shift++) {
        float ahead = out * turns[shift][1], depth = ahead * run + up * rise;
        if (depth < 0.5f)
            continue;
        float x = FOCAL_LENGTH * out * turns[shift][0] / depth;
        float y = FOCAL_LENGTH * (up * run - ahead * rise) / depth;
        float as_scenery = out * scenery_weight(x, y), as_subject = out * subject_weight(x, y);
        if (as_scenery == 0)
            continue;
        for (int column = 0; column < SURVEY_COLUMNS; column++)
            scores[column] +=
                as_scenery * scenery[column + shift] + as_subject * subject[column + shift];
        filled += as_scenery;
    }
    return filled;
}

// What is left of a score for straying from the easy pitch.
static float pitch_favour(const Appeal *appeal, int pitch) {
    float easy = EASY_PITCH + (BLANK_GROUND_PITCH - EASY_PITCH) * appeal->blank_ground;
    return 1 - 0.3f * smooth_ramp(0, 24, fabsf((float)pitch - easy));
}

Aim framing_choose(const Appeal *appeal) {
    float turns[SURVEY_COLUMNS][2];
    for (int column = 0; column < SURVEY_COLUMNS; column++)
        sincosf((float)column * CELL_DEGREES * DEGREES, &turns[column][0], &turns[column][1]);
    Aim best = {0, EASY_PITCH};
    float best_score = 0;
    int lowest = appeal->has_horizon ? LOWEST_PITCH : -STEEPEST_PITCH;
    int highest = appeal->has_horizon ? HIGHEST_PITCH : STEEPEST_PITCH;
    int step = appeal->has_horizon ? PITCH_STEP : 4 * PITCH_STEP;
    for (int pitch = lowest; pitch <= highest; pitch += step) {
        float scores[SURVEY_COLUMNS] = {0}, filled = 0;
        for (int row = 0; row < SURVEY_ROWS; row++)
            if (fabsf(survey_elevation(row) - (float)pitch) < 35)
                filled += score_row(appeal, row, pitch, turns, scores);
        for (int column = 0; column < SURVEY_COLUMNS; column++) {
            // Front, where makers put what they want seen, wins when little else tells.
            float favour = pitch_favour(appeal, pitch) * (column == 0 ? 1.01f : 1);
            float score = scores[column] / filled * favour;
            int yaw = column * CELL_DEGREES;
            if (score > best_score) {
                best_score = score;
                best = (Aim){yaw > 180 ? yaw - 360 : yaw, pitch};
            }
        }
    }
    return best;
}
