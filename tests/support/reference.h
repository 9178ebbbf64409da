// What a picture should be, by the arithmetic of docs/api.md: slowly, in doubles, and straight from
// a sky's function, with no texels in between.
#pragma once

#include "tests/support/pictures.h"

// One side of a comparison: its fields are render parameters, and zero is the default unless noted.
typedef struct {
    int width, height;
    const char *projection; // NULL is perspective
    double yaw, pitch, roll, fov, rotation;
    double orientation[4];
    double tint[3], exposure; // both are given, or neither
    bool linear;              // color_space
} Scene;

// The render parameters that ask for it, for g_free().
char *scene_query(const Scene *scene);

// A camera and a turn of the box, drawn at random.
Scene random_scene(GRand *random, int width, int height);

// The sky's direction at a position in the picture, in pixels. False if no sky is there.
bool scene_direction(const Scene *scene, double x, double y, double direction[3]);

// Averages `grid` by `grid` samples a pixel in linear light. Where there is no sky it is black.
Picture reference_picture(SkyFunction *sky, const Scene *scene, int grid);

// Fails the test, naming the case, unless the pictures agree this well. Frees both.
void check_alike(Picture actual, Picture expected, double least_psnr, const char *what);
#define IDENTICAL 999

// Fails the test unless each channel of the pixel is within `slack` of these, from 0 to 255.
void check_pixel(const Picture *picture, int x, int y, const double rgb[3], double slack);

// The sRGB transfer function and its inverse, on 0 to 1.
double light_of_srgb(double value);
double srgb_of_light(double light);

// A right-handed turn about axis 0, 1 or 2.
void turn_vector(double vector[3], int axis, double degrees);
void normalise_vector(double vector[3]);
