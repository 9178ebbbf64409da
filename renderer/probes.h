// The light that falls on the matte probe.
#pragma once

#include "renderer/plan.h"

// The face size at which the sky is surveyed, and the side of the table of irradiance.
enum { SURVEY_FACE = 24, IRRADIANCE_SIZE = 20 };

// The light that a white matte surface sends back, for each normal that faces the camera. The
// table spans (x, y) / (1 + z) from -1 to 1, where it is smooth even at the ball's rim.
typedef struct {
    float light[IRRADIANCE_SIZE][IRRADIANCE_SIZE][4];
} Irradiance;

// `survey` is the picture that plan_survey(plan, SURVEY_FACE) draws.
void probes_irradiance(const Plan *plan, const float *survey, Irradiance *irradiance);
