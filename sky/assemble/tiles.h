// Tiles are the squares that a cube is made from: the six files, or the cells of one image.
// A fit says which tile goes on each face, and which way round.
#pragma once

#include "sky/cube.h"

enum { MAX_TILES = 12 };

// A tile's texels, or NULL for a down face that is missing.
typedef struct {
    const Texel *texels;
    size_t stride; // texels from one row to the next
} Tile;

typedef struct {
    int tile;
    int quarters; // quarter turns clockwise, 0 to 3, after the flip
    bool flip;    // left for right
} Pose;

typedef struct {
    Pose faces[FACE_COUNT];
} Fit;

// The four sides, turning right from front.
extern const Face side_faces[4];

Pose pose_turned(Pose pose, int quarters);
Pose pose_flipped_vertically(Pose pose);

// From a letter for each tile in turn: one of RLUDFB, in lower case for a tile that is upside down,
// or anything else for one that is not used.
Fit fit_from_letters(const char *letters);

// Fills the cube. Either its own faces are the tiles, which then move in place, or none of them is.
void tiles_place(const Tile *tiles, const Fit *fit, const Cube *cube);
