// The dome of the daylight sky: its air, with fair-weather cumulus in it.
#pragma once

#include "sky/builtin/air.h"
#include "sky/builtin/raster.h"

// The upper half of the sky, `size` across.
Raster clouds_paint(int size, const Raster *noise);

// The dome is stereographic, which spends most cells near the horizon, where clouds are small. It
// stops short of the raster's edge so that blending never wraps.
#define DOME_REACH 0.85f

static inline Light clouds_towards(const Raster *dome, Vector direction) {
    float scale = DOME_REACH / 2 / (1 + direction[1]);
    return raster_at(dome, 0.5f + direction[0] * scale, 0.5f + direction[2] * scale);
}
