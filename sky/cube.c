#include "sky/cube.h"

#include <math.h>

static const struct {
    const char *name;
    float centre[3], across[3], down[3];
} faces[FACE_COUNT] = {
    [FACE_RIGHT] = {"right", {1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    [FACE_LEFT] = {"left", {-1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    [FACE_UP] = {"up", {0, 1, 0}, {1, 0, 0}, {0, 0, -1}},
    [FACE_DOWN] = {"down", {0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
    [FACE_FRONT] = {"front", {0, 0, -1}, {1, 0, 0}, {0, -1, 0}},
    [FACE_BACK] = {"back", {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}},
};

const char *face_name(Face face) {
    return faces[face].name;
}

void face_direction(Face face, float across, float down, float direction[3]) {
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = faces[face].centre[axis] + across * faces[face].across[axis] +
                          down * faces[face].down[axis];
}

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Face face_locate(const float direction[3], float *across, float *down) {
    float x = direction[0], y = direction[1], z = direction[2];
    Face face = z < 0 ? FACE_FRONT : FACE_BACK;
    if (fabsf(x) >= fabsf(y) && fabsf(x) >= fabsf(z))
        face = x > 0 ? FACE_RIGHT : FACE_LEFT;
    else if (fabsf(y) >= fabsf(z))
        face = y > 0 ? FACE_UP : FACE_DOWN;
    float distance = dot(direction, faces[face].centre);
    *across = dot(direction, faces[face].across) / distance;
    *down = dot(direction, faces[face].down) / distance;
    return face;
}

Image cube_face(const Cube *cube, Face face) {
    Texel *texels = cube->texels + (size_t)face * cube->size * cube->size;
    return (Image){cube->size, cube->size, cube->hdr, texels};
}

size_t cube_bytes(int size) {
    return (size_t)FACE_COUNT * size * size * sizeof(Texel);
}
