// What in a sky is worth looking at.
#pragma once

#include "sky/look/survey.h"

typedef float CellMap[SURVEY_ROWS][SURVEY_COLUMNS];

typedef struct {
    CellMap scenery; // detail, colour and light: good anywhere in a picture
    CellMap subject; // the sun and landmarks, which want a particular place in it
    bool has_horizon;
    float blank_ground; // 1 if there is nothing to see below the horizon, 0 if there is
} Appeal;

// Judges the sky as it looks after `gain`. False if there is no memory.
bool appeal_judge(const Survey *survey, float gain, Appeal *appeal);
