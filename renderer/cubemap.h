// A sky's levels as one OpenGL texture, laid out as shaders/cubemap.glsl reads it: an array with a
// layer for each face. The largest level is at the top of a layer, and any smaller ones are in a
// row beneath it. Around each is a border copied from the neighbouring faces, so no edge shows.
#pragma once

#include "renderer/egl.h"
#include "renderer/renderer.h"

typedef struct {
    int first;     // the sky's level that is the largest here
    int face_size; // of that level
    int levels;    // 1, or all down to one texel
} CubemapShape;

int cubemap_width(CubemapShape shape);
int cubemap_height(CubemapShape shape);
size_t cubemap_bytes(CubemapShape shape);

// Makes a texture with no texels in it yet, or gives 0.
GLuint cubemap_allocate(CubemapShape shape, Error *error);

// Fills a texture a piece at a time, through a small buffer. It may move between contexts, once
// the one that it leaves has finished its work.
typedef struct CubemapLoader CubemapLoader;

CubemapLoader *cubemap_loader_new(const LevelReader *sky, CubemapShape shape, Error *error);
bool cubemap_loader_step(CubemapLoader *loader, GLuint texture, Error *error);
bool cubemap_loader_is_done(const CubemapLoader *loader);
void cubemap_loader_free(CubemapLoader *loader);
