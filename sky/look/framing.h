// Where to point a level camera with a 60 degree vertical field, from square to 16:9.
#pragma once

#include "sky/look/appeal.h"

Aim framing_choose(const Appeal *appeal);
