// The memory file in which a child hands over a sky's levels.
#pragma once

#include "base/error.h"
#include "sky/cube.h"

// In the daemon: a file for a chain of this size, which no one can make longer or shorter, or -1.
int chain_file_new(int face_size, Error *error);

// In the child: maps it for writing until the process ends, and sets top->texels.
bool chain_file_map(int fd, Cube *top, Error *error);

// In the daemon, once the child has ended: no one can change it after this.
bool chain_file_seal(int fd, Error *error);
