// The camera, and the picture that it takes. docs/api.md gives the arithmetic.
#pragma once

#include "base/error.h"

typedef enum {
    PROJECTION_PERSPECTIVE,
    PROJECTION_ORTHO,
    PROJECTION_EQUIRECT,
    PROJECTION_CROSS,
    PROJECTION_PLANET,
    PROJECTION_BALL,
} Projection;

typedef enum { ENGINE_OPENGL, ENGINE_VULKAN, ENGINE_UNITY, ENGINE_XNA, ENGINE_DIRECT3D } Engine;

// An engine's own 4x4 matrix, in OpenGL's memory order.
typedef struct {
    bool given;
    double values[16];
} EngineMatrix;

typedef struct {
    int width, height;
    Projection projection;
    double yaw, pitch, roll; // degrees; with a view matrix, yaw turns that camera further
    double fov;              // vertical, in degrees
    EngineMatrix view;       // takes the place of pitch and roll
    EngineMatrix proj;       // takes the place of fov
    Engine engine;
    bool sky;             // false draws only the background
    double background[4]; // sRGB and alpha, 0 to 1
    int samples;          // 1, 4 or 16
    bool probes;
} View;

// Refuses, as `bad_parameter`, a matrix that makes no camera. The size need not be set yet.
bool view_check(const View *view, Error *error);

// Width over height of the shape that suits the view, once view_check() has passed.
double view_natural_aspect(const View *view);

// Whether any of the picture can be less than opaque.
bool view_has_alpha(const View *view);
