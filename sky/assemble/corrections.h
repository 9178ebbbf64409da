// Says in plain words what was done to a sky that its files did not ask for.
#pragma once

#include "sky/assemble/draft.h"

// `proposed` is the fit that `fit` corrects, or NULL if seams alone placed the tiles.
void corrections_describe(const Draft *draft, const Fit *proposed, const Fit *fit,
                          Findings *findings);
