// Pictures for tests, made and read by other code than the product's: libpng, libjpeg, and
// arithmetic written out here. Each function fails the test if it cannot do its job.
#pragma once

#include <glib.h>

#include "base/bytes.h"

typedef struct {
    int width, height;
    uint8_t *rgba; // rows from the top
} Picture;

// Opaque black.
Picture picture_new(int width, int height);
void picture_free(Picture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_free)

uint8_t *picture_at(const Picture *picture, int x, int y);

// From a PNG, JPEG or still WebP file.
Picture picture_decode(Bytes file);
Buffer picture_to_png(const Picture *picture);
Buffer picture_to_jpeg(const Picture *picture, int quality);

// Over red, green and blue, in decibels; infinity for equal pictures.
double picture_psnr(const Picture *a, const Picture *b);

// A sky as a function: sRGB values from 0 to 1 for a unit direction in the world.
typedef void SkyFunction(const double direction[3], double rgb[3]);

// Smooth, continuous and with no symmetry, so that any wrong turn shows.
SkyFunction smooth_sky;

// Face 0 to 5 (px nx py ny pz nz) of a sky, laid out by the OpenGL specification's table.
Picture picture_of_face(SkyFunction *sky, int face, int size);

// right, left, up, down, front, back.
extern const char *const face_fields[6];
