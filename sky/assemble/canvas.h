// What an image's texels tell that its shape cannot: where a cross lies on its canvas, and whether
// it is a sky at all. Photographs have the shapes of crosses and sheets.
#pragma once

#include "sky/assemble/draft.h"
#include "sky/assemble/seams.h"

// For a cross on a plain canvas, drops the proposals that would make a face of a blank cell, and
// sets `*plain`. Refuses one that has margins, which would show as stripes.
bool canvas_study(Draft *draft, const Image *image, bool *plain, Error *error);

// A sky's cells join in the best fit. A photograph's do not, and run on across their borders.
Likeness canvas_likeness(const Draft *draft, Seams *seams, const Fit *best);
