// The sky `default`: a calm mountain lake on a fair day.
#pragma once

#include "sky/cube.h"

void daylight_paint(const Cube *cube);
