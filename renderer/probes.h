// The light that falls on the matte probe.
#pragma once

#include "renderer/plan.h"

enum { IRRADIANCE_SIZE = 20 };

// The light that a white matte surface sends back, for each normal that faces the camera. The
// table spans (x, y) / (1 + z) from -1 to 1, where it is smooth even at the ball's rim.
typedef struct {
    float light[IRRADIANCE_SIZE][IRRADIANCE_SIZE][4];
} Irradiance;

// `survey` comes from plan_survey(), and `cross` is the picture that it drew.
void probes_irradiance(const Plan *survey, const float *cross, Irradiance *irradiance);
