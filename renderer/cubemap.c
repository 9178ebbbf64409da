#include "renderer/cubemap.h"

#include <math.h>
#include <stdlib.h>

#include "sky/levels.h"

// A piece is still in the processor's cache when OpenGL copies it.
enum { PIECE_TEXELS = 64 * 1024 };

typedef enum { EDGE_TOP, EDGE_BOTTOM, EDGE_LEFT, EDGE_RIGHT, EDGE_COUNT } Edge;

struct CubemapLoader {
    const LevelReader *sky;
    CubemapShape shape;
    int level, face, row; // what comes next; the level counts from the shape's first
    Texel *piece;
    Texel edges[]; // the outermost texels of the level's faces
};

// Odd sizes are never powers of two, for which llvmpipe would compile every shader again.
int cubemap_width(CubemapShape shape) {
    return (shape.face_size + 2 * shape.levels) | 1;
}

int cubemap_height(CubemapShape shape) {
    return (shape.face_size + 2 + (shape.levels > 1 ? shape.face_size / 2 + 2 : 0)) | 1;
}

size_t cubemap_bytes(CubemapShape shape) {
    return (size_t)FACE_COUNT * cubemap_width(shape) * cubemap_height(shape) * sizeof(Texel);
}

GLuint cubemap_allocate(CubemapShape shape, Error *error) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 0);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_R32UI, cubemap_width(shape), cubemap_height(shape),
                 FACE_COUNT, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    if (gl_check("making room for a sky", error))
        return texture;
    glDeleteTextures(1, &texture);
    return 0;
}

CubemapLoader *cubemap_loader_new(const LevelReader *sky, CubemapShape shape, Error *error) {
    size_t edge_texels = (size_t)FACE_COUNT * EDGE_COUNT * shape.face_size;
    CubemapLoader *loader = malloc(sizeof *loader + (edge_texels + PIECE_TEXELS) * sizeof(Texel));
    if (!loader) {
        error_set_errno(error, "cannot load a sky");
        return NULL;
    }
    *loader = (CubemapLoader){.sky = sky, .shape = shape, .piece = loader->edges + edge_texels};
    return loader;
}

void cubemap_loader_free(CubemapLoader *loader) {
    free(loader);
}

bool cubemap_loader_is_done(const CubemapLoader *loader) {
    return loader->level == loader->shape.levels;
}

static int current_size(const CubemapLoader *loader) {
    return level_size(loader->shape.face_size, loader->level);
}

// From left to right, or from top to bottom.
static Texel *edge_of(CubemapLoader *loader, Face face, Edge edge) {
    return loader->edges + (size_t)(face * EDGE_COUNT + edge) * current_size(loader);
}

// Copies a rectangle into a face of the current level, whose border is at -1 and at its size.
static void upload(const CubemapLoader *loader, Face face, int x, int y, int width, int height,
                   const Texel *texels) {
    int largest = loader->shape.face_size, before = loader->level - 1;
    if (loader->level > 0) {
        x += largest - level_size(largest, before) + 2 * before;
        y += largest + 2;
    }
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, x + 1, y + 1, (GLint)face, width, height, 1,
                    GL_RED_INTEGER, GL_UNSIGNED_INT, texels);
}

// Copies the texels that lie across an edge of the face, in that edge's order.
static void copy_neighbours(CubemapLoader *loader, Face face, Edge edge, Texel *into) {
    // A point just past the edge and in its second half shows which edge it meets, which way round.
    float past = edge == EDGE_TOP || edge == EDGE_LEFT ? -1.1f : 1.1f, direction[3], across, down;
    bool is_row = edge <= EDGE_BOTTOM;
    face_direction(face, is_row ? 0.5f : past, is_row ? past : 0.5f, direction);
    Face other = face_locate(direction, &across, &down);
    bool meets_row = fabsf(down) > fabsf(across);
    bool reversed = (meets_row ? across : down) < 0;
    const Texel *from = edge_of(loader, other,
                                meets_row ? (down < 0 ? EDGE_TOP : EDGE_BOTTOM)
                                          : (across < 0 ? EDGE_LEFT : EDGE_RIGHT));
    for (int size = current_size(loader), i = 0; i < size; i++)
        into[i] = from[reversed ? size - 1 - i : i];
}

// Three faces meet at a corner of the cube, and each borders it with their mean.
static Texel corner_texel(Texel own, Texel above, Texel beside, bool hdr) {
    float light[3][4], mean[4];
    texels_to_light((Texel[]){own, above, beside}, 3, hdr, (float *)light);
    for (int channel = 0; channel < 4; channel++)
        mean[channel] = (light[0][channel] + light[1][channel] + light[2][channel]) / 3;
    texels_from_light(mean, 1, hdr, &own);
    return own;
}

static void upload_border(CubemapLoader *loader, Face face) {
    int size = current_size(loader), last = size - 1;
    Texel *left = loader->piece, *right = left + size, *row = right + size + 1;
    copy_neighbours(loader, face, EDGE_LEFT, left);
    copy_neighbours(loader, face, EDGE_RIGHT, right);
    upload(loader, face, -1, 0, 1, size, left);
    upload(loader, face, size, 0, 1, size, right);
    for (Edge edge = EDGE_TOP; edge <= EDGE_BOTTOM; edge++) {
        const Texel *own = edge_of(loader, face, edge);
        int y = edge == EDGE_TOP ? 0 : last;
        copy_neighbours(loader, face, edge, row);
        row[-1] = corner_texel(own[0], row[0], left[y], loader->sky->hdr);
        row[size] = corner_texel(own[last], row[last], right[y], loader->sky->hdr);
        upload(loader, face, -1, edge == EDGE_TOP ? -1 : size, size + 2, 1, row - 1);
    }
}

static void keep_edges(CubemapLoader *loader, int rows) {
    int size = current_size(loader);
    for (int i = 0; i < rows; i++) {
        const Texel *texels = loader->piece + (size_t)i * size;
        int y = loader->row + i;
        edge_of(loader, loader->face, EDGE_LEFT)[y] = texels[0];
        edge_of(loader, loader->face, EDGE_RIGHT)[y] = texels[size - 1];
        if (y == 0)
            memcpy(edge_of(loader, loader->face, EDGE_TOP), texels, size * sizeof(Texel));
        if (y == size - 1)
            memcpy(edge_of(loader, loader->face, EDGE_BOTTOM), texels, size * sizeof(Texel));
    }
}

bool cubemap_loader_step(CubemapLoader *loader, GLuint texture, Error *error) {
    const LevelReader *sky = loader->sky;
    int size = current_size(loader), rows = MIN(PIECE_TEXELS / size, size - loader->row);
    size_t row_bytes = size * sizeof(Texel);
    if (!sky->read(sky->context, loader->shape.first + loader->level,
                   ((size_t)loader->face * size + loader->row) * row_bytes, rows * row_bytes,
                   loader->piece, error))
        return false;

    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    upload(loader, loader->face, 0, loader->row, size, rows, loader->piece);
    keep_edges(loader, rows);
    loader->row = (loader->row + rows) % size;
    if (loader->row == 0 && ++loader->face == FACE_COUNT) {
        for (Face face = 0; face < FACE_COUNT; face++)
            upload_border(loader, face);
        loader->face = 0;
        loader->level++;
    }
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    return gl_check("loading a sky", error);
}
