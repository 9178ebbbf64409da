// Where to point a level camera with a 60 degree vertical field, from square to 16:9.
#pragma once

#include "sky/look/appeal.h"

typedef struct {
    int yaw, pitch; // degrees; yaw is above -180 and at most 180
} Aim;

Aim framing_choose(const Appeal *appeal);
