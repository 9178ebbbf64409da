// The mountains around the daylight sky's lake.
#pragma once

#include "sky/builtin/air.h"
#include "sky/builtin/raster.h"

// No peak is seen at a steeper slope than this.
#define HILLS_SLOPE 0.22f

// A band all round the horizon, `width` long, from the water up. Its light is premultiplied by the
// spare channel, which is how much of a cell is land.
Raster hills_paint(int width, const Raster *noise);

// For a direction that is not downward.
static inline Light hills_towards(const Raster *band, Vector direction) {
    if (direction[1] >= HILLS_SLOPE)
        return (Light){0};
    float margin = 0.5f / (float)band->height;
    float height = at_most(at_least(direction[1] / HILLS_SLOPE, margin), 1 - margin);
    return raster_at(band, atan2f(direction[0], -direction[2]) / (360 * DEGREES), height);
}
