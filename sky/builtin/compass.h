// The sky `compass`: each face in a colour of its own, with its name and its axis in the world.
#pragma once

#include "sky/cube.h"

void compass_paint(const Cube *cube);
