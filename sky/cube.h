// A cubemap, and the geometry of its faces.
//
// The world is right-handed: +Y is up, front is -Z and right is +X. OpenGL's cubemap is looked up
// at (x, y, -z), so each face is stored as it looks from inside.
#pragma once

#include "image/texel.h"

// In OpenGL's order: px nx py ny pz nz.
typedef enum { FACE_RIGHT, FACE_LEFT, FACE_UP, FACE_DOWN, FACE_FRONT, FACE_BACK, FACE_COUNT } Face;

typedef struct {
    int size;
    bool hdr;
    Texel *texels; // the six faces, one after another; borrowed
} Cube;

const char *face_name(Face face);

// The world direction, not normalised, of the point that is `across` to the right and `down` from
// a face's centre. Its edges are at -1 and 1.
void face_direction(Face face, float across, float down, float direction[3]);

// The inverse: where a world direction meets the cube.
Face face_locate(const float direction[3], float *across, float *down);

Image cube_face(const Cube *cube, Face face);
size_t cube_bytes(int size);
