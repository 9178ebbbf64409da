// What a photographer would decide about a sky: where to point, and how long to expose.
#pragma once

#include "base/json.h"
#include "sky/cube.h"
#include "sky/material.h"

typedef struct {
    double yaw, pitch; // the best view of the unturned sky, in whole degrees
    double gain;       // the factor on its linear light that gives a pleasing brightness
    unsigned average;  // 0xRRGGBB, for placeholders
} Look;

// Studies a small level of the chain that starts with `top`.
bool look_find(const Cube *top, Look *look, Error *error);

// The material's exposure, with EXPOSURE_AUTO worked out.
double look_exposure(const Look *look, const Material *material, bool hdr);

// The yaw and pitch, in degrees, of the best view once the material has turned the box.
void look_aim(const Look *look, const Material *material, double *yaw, double *pitch);

// The reader checks every value.
cJSON *look_to_json(const Look *look);
bool look_from_json(const cJSON *json, Look *look);
