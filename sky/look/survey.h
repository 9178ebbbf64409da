// A sky boiled down to a small panorama, in which turning the camera is a shift along the rows.
#pragma once

#include "sky/cube.h"
#include "sky/light.h"

enum { CELL_DEGREES = 3, SURVEY_COLUMNS = 360 / CELL_DEGREES, SURVEY_ROWS = 180 / CELL_DEGREES };

typedef struct {
    Light light[SURVEY_ROWS][SURVEY_COLUMNS]; // rows from the zenith, columns to the right of front
    float area[SURVEY_ROWS];                  // of one cell, as a share of the sphere
} Survey;

typedef struct {
    int yaw, pitch; // degrees; yaw is above -180 and at most 180
} Aim;

// In degrees, at the middle of a row.
static inline float survey_elevation(int row) {
    return 90 - ((float)row + 0.5f) * CELL_DEGREES;
}

// Brings a column that is up to one turn out back into its row.
static inline int survey_wrap(int column) {
    return column < 0 ? column + SURVEY_COLUMNS
                      : column - (column >= SURVEY_COLUMNS) * SURVEY_COLUMNS;
}

// Reads a small level of the chain that starts with `top`.
void survey_take(const Cube *top, Survey *survey);
