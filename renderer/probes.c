#include "renderer/probes.h"

#include <cglm/cglm.h>

#include "sky/cube.h"

enum { LAMPS_PER_SIDE = 8, LAMP_COUNT = FACE_COUNT * LAMPS_PER_SIDE * LAMPS_PER_SIDE };

// A patch of sky as one distant lamp: for each axis, the sum over the patch of direction times
// light. That is exact for a surface that sees all of the patch, wherever in it the sun is.
// Spherical harmonics would be cheaper, but a sun makes them ring on the shaded side.
typedef struct {
    vec4 axes[3]; // red, green and blue, and in the last place what a white sky would give
} Lamp;

static const struct {
    int column, row;
} cross_cells[FACE_COUNT] = {
    [FACE_UP] = {1, 0},    [FACE_LEFT] = {0, 1}, [FACE_FRONT] = {1, 1},
    [FACE_RIGHT] = {2, 1}, [FACE_BACK] = {3, 1}, [FACE_DOWN] = {1, 2},
};

static void gather_face(const float *cross, int size, Face face, Lamp *lamps) {
    for (int y = 0; y < size; y++) {
        // Along a row, the rays are evenly spaced.
        float down = (2 * (float)y + 1) / (float)size - 1;
        vec3 left, right;
        face_direction(face, -1, down, left);
        face_direction(face, 1, down, right);
        int row = cross_cells[face].row * size + y;
        const float *texel = cross + 4 * (row * 4 * size + cross_cells[face].column * size);
        Lamp *lamp_row = lamps + y * LAMPS_PER_SIDE / size * LAMPS_PER_SIDE;
        for (int x = 0; x < size; x++, texel += 4) {
            float across = ((float)x + 0.5f) / (float)size;
            vec4 light = {texel[0], texel[1], texel[2], 1};
            vec3 ray;
            glm_vec3_lerp(left, right, across, ray);
            // A texel's solid angle falls with the cube of its ray's length.
            float length2 = glm_vec3_norm2(ray), weight = 1 / (length2 * length2);
            Lamp *lamp = &lamp_row[(int)(across * LAMPS_PER_SIDE)];
            for (int axis = 0; axis < 3; axis++)
                glm_vec4_muladds(light, ray[axis] * weight, lamp->axes[axis]);
        }
    }
}

static void light_surface(Lamp *lamps, const vec3 normal, float light[4]) {
    vec4 sum = {0}, dark = {0};
    for (Lamp *lamp = lamps; lamp < lamps + LAMP_COUNT; lamp++) {
        vec4 facing;
        glm_vec4_scale(lamp->axes[0], normal[0], facing);
        glm_vec4_muladds(lamp->axes[1], normal[1], facing);
        glm_vec4_muladds(lamp->axes[2], normal[2], facing);
        glm_vec4_maxadd(facing, dark, sum);
    }
    for (int channel = 0; channel < 4; channel++)
        light[channel] = sum[channel] / sum[3];
}

void probes_irradiance(const Plan *survey, const float *cross, Irradiance *irradiance) {
    Lamp lamps[LAMP_COUNT] = {0};
    for (Face face = 0; face < FACE_COUNT; face++)
        gather_face(cross, survey->width / 4, face, lamps + face * LAMPS_PER_SIDE * LAMPS_PER_SIDE);

    mat3 camera;
    for (int column = 0; column < 3; column++)
        memcpy(camera[column], survey->frame.camera[column], sizeof(vec3));
    for (int row = 0; row < IRRADIANCE_SIZE; row++) {
        for (int column = 0; column < IRRADIANCE_SIZE; column++) {
            float x = 2 * (float)column / (IRRADIANCE_SIZE - 1) - 1;
            float y = 2 * (float)row / (IRRADIANCE_SIZE - 1) - 1;
            vec3 normal;
            glm_mat3_mulv(camera, (vec3){2 * x, 2 * y, 1 - x * x - y * y}, normal);
            light_surface(lamps, normal, irradiance->light[row][column]);
        }
    }
}
