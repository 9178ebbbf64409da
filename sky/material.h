// How a sky's texels become colours, and how the box is turned.
#pragma once

#include <stdbool.h>

typedef enum { FILTER_LINEAR, FILTER_NEAREST } Filter;
typedef enum { COLOR_SPACE_GAMMA, COLOR_SPACE_LINEAR } ColorSpace;
typedef enum { TONEMAP_NEUTRAL, TONEMAP_ACES, TONEMAP_AGX, TONEMAP_NONE } Tonemap;

enum { MAX_PROPERTIES = 16, MAX_NAME_BYTES = 64 };

#define DEFAULT_EFFECT "skybox"
#define EXPOSURE_AUTO (-1.0)

// The value of one of an effect's uniforms.
typedef struct {
    char name[MAX_NAME_BYTES];
    int count; // 1 to 4
    double values[4];
} Property;

typedef struct {
    double tint[3];
    double exposure;       // or EXPOSURE_AUTO, which look_exposure() settles before drawing
    double rotation;       // degrees
    double orientation[4]; // x, y, z, w; of any length but 0
    Filter filter;
    ColorSpace color_space; // HDR skies are linear whatever this says
    Tonemap tonemap;
    char effect[MAX_NAME_BYTES];
    int property_count;
    Property properties[MAX_PROPERTIES];
} Material;
