// Lays a sky out as tools and engines save it, by plain arithmetic.
#pragma once

#include "tests/support/pictures.h"

// In the order px nx py ny pz nz, which as letters is RLUDFB.
typedef struct {
    Picture of[6];
} Faces;

Faces faces_of_sky(SkyFunction *sky, int size);
void faces_free(Faces *faces);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Faces, faces_free)

// 0 to 5 for one of RLUDFB in either case, or -1.
int face_of_letter(char letter);

// Flips a square picture left for right if asked, and then turns it clockwise, in place.
void picture_turn(Picture *picture, int quarters, bool flip);

void picture_fill(Picture *picture, uint8_t red, uint8_t green, uint8_t blue);
void picture_paste(Picture *canvas, const Picture *picture, int left, int top);

// Rows of letters such as ".U../LFRB/.D..". A dot is a white cell, and a face in lower case is
// turned 180 degrees.
Picture picture_of_cells(const Faces *faces, const char *layout);

// Equirectangular, with front at the centre.
Picture picture_of_panorama(SkyFunction *sky, int width, int height);
