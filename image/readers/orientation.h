// The eight ways in which a file may store its picture.
#pragma once

#include "base/bytes.h"
#include "image/texel.h"

// Bits that say what makes a stored picture upright: first the transposition, then the flips.
typedef unsigned Orientation;
enum { UPRIGHT = 0, FLIP_X = 1, FLIP_Y = 2, TRANSPOSE = 4 };

// From EXIF data, with or without its "Exif" prefix. Upright if the data do not say.
Orientation orientation_from_exif(Bytes exif);

// `into` is as wide as `from` is high, and as high as it is wide.
void transpose_image(const Image *from, Image *into);

// Carries out FLIP_X and FLIP_Y in place.
void flip_image(Image *image, Orientation orientation);
