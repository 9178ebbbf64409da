// The one rule: what names or a layout propose stands, unless another fit clearly joins better.
#pragma once

#include "sky/assemble/seams.h"

// Settles on one of the proposals, which come in order of preference, or on a correction of one,
// in which front and up keep their tiles. `*chosen` is that proposal's index.
Fit search_from_proposals(Seams *seams, const Fit *proposals, int count, int *chosen);

// Places tiles 0 to 5 with nothing to go by but their seams; the first that is a side is front.
// False if no fit is clearly the best.
bool search_by_seams_alone(Seams *seams, Fit *fit);
