// The dome of the daylight sky: its air, with fair-weather cumulus in it.
#pragma once

#include "sky/builtin/air.h"
#include "sky/builtin/raster.h"

// The upper half of the sky, `size` across. The spare channel is how clear the view is, 0 to 1.
Raster clouds_paint(int size, const Raster *noise);

// The dome is stereographic, which spends most cells near the horizon, where clouds are small. It
// stops short of the raster's edge so that blending never wraps.
#define DOME_RADIUS 0.49f

static inline Light clouds_towards(const Raster *dome, Vector direction) {
    float scale = DOME_RADIUS / (1 + direction[1]);
    return raster_at(dome, 0.5f + direction[0] * scale, 0.5f + direction[2] * scale);
}
