// The mountains around the daylight sky's lake.
#pragma once

#include "sky/builtin/air.h"
#include "sky/builtin/raster.h"

// No peak is seen at a steeper slope than this.
#define HILLS_SLOPE 0.18f

// A band all round the horizon, `width` long, from the water up. Its light is premultiplied by the
// spare channel, which is how much of a cell is land.
Raster hills_paint(int width, const Raster *noise);

// For a direction from level up to HILLS_SLOPE.
static inline Light hills_towards(const Raster *band, Vector direction) {
    // An angle measured along a diamond, which needs no arc tangent.
    float across = direction[0] / (fabsf(direction[0]) + fabsf(direction[2]));
    float turns = (direction[2] < 0 ? across : 2 - across) / 4;
    float margin = 0.5f / (float)band->height;
    float height = at_most(at_least(direction[1] / HILLS_SLOPE, margin), 1 - margin);
    return raster_at(band, turns, height);
}
