// The light meter: how much to brighten a sky, and what colour it is on the whole.
#pragma once

#include "sky/look/survey.h"

// The factor on the sky's linear light that gives a pleasing brightness.
float meter_gain(const Survey *survey, bool hdr);

// Moves an HDR sky's gain part of the way to what one view alone would want, so that this view is
// neither burnt out nor murky and the others still do.
float meter_gain_for_view(const Survey *survey, float gain, Aim aim);

// The mean over the sphere of the light that a screen can show after `gain`, as sRGB 0xRRGGBB.
unsigned meter_average(const Survey *survey, float gain);
