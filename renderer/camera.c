#include "renderer/camera.h"

#include <cglm/cglm.h>

enum { X, Y, Z, W };

static const double ORTHO_FOV = 45;
static const float LEAST_DETERMINANT = 1e-6f, LEAST_ROW_SHARE = 1e-9f;

static float radians(double degrees) {
    return (float)(fmod(degrees, 360) * M_PI / 180);
}

// Negates that coordinate of what the matrix takes.
static void mirror_input(mat3 matrix, int axis) {
    glm_vec3_negate(matrix[axis]);
}

static void mirror_output(mat3 matrix, int axis) {
    for (int column = 0; column < 3; column++)
        matrix[column][axis] = -matrix[column][axis];
}

// Applies a rotation to what the matrix gives.
static void turn(mat3 matrix, double degrees, vec3 axis) {
    versor rotation;
    glm_quatv(rotation, radians(degrees), axis);
    for (int column = 0; column < 3; column++)
        glm_quat_rotatev(rotation, matrix[column], matrix[column]);
}

static double row_length(const EngineMatrix *matrix, int row) {
    const double *at = matrix->values + row;
    return hypot(at[0], hypot(at[4], at[8]));
}

// Each row is brought to length 1 first, so that a long lens or a scaled scene, whose numbers span
// more than floats do, is not taken for a flat matrix.
static bool invert_rows(const EngineMatrix *matrix, const int rows[3], mat3 inverse) {
    mat3 part;
    double lengths[3], shortest = INFINITY;
    for (int row = 0; row < 3; row++) {
        lengths[row] = row_length(matrix, rows[row]);
        shortest = fmin(shortest, lengths[row]);
        for (int column = 0; column < 3; column++)
            part[column][row] = (float)(matrix->values[4 * column + rows[row]] / lengths[row]);
    }
    bool invertible = fabsf(glm_mat3_det(part)) >= LEAST_DETERMINANT; // NaN is not
    glm_mat3_inv(part, inverse);
    for (int row = 0; row < 3; row++) {
        float share = (float)(shortest / lengths[row]);
        invertible = invertible && share >= LEAST_ROW_SHARE;
        glm_vec3_scale(inverse[row], share, inverse[row]);
    }
    return invertible;
}

bool camera_invert_view(const EngineMatrix *view, mat3 inverse) {
    return invert_rows(view, (int[]){X, Y, Z}, inverse);
}

// Depth has no part in it, so infinite and reversed-Z projections need no care.
bool camera_invert_proj(const EngineMatrix *proj, mat3 inverse) {
    return invert_rows(proj, (int[]){X, Y, W}, inverse);
}

bool camera_is_ortho(const View *view) {
    return view->projection == PROJECTION_ORTHO ||
           (view->proj.given && fabs(view->proj.values[15]) >= 1e-4);
}

static void centred_lens(double fov, double aspect, mat3 lens) {
    double tangent = tan(fov * M_PI / 360);
    glm_mat3_copy((mat3){{(float)(tangent * aspect), 0, 0}, {0, (float)tangent, 0}, {0, 0, -1}},
                  lens);
}

void camera_lens(const View *view, mat3 lens) {
    if (camera_is_ortho(view)) {
        centred_lens(ORTHO_FOV, 1, lens);
    } else if (!view->proj.given) {
        centred_lens(view->fov, (double)view->width / view->height, lens);
    } else {
        camera_invert_proj(&view->proj, lens);
        if (view->engine == ENGINE_VULKAN)
            mirror_input(lens, Y);
        if (view->engine == ENGINE_DIRECT3D)
            mirror_output(lens, Z);
    }
}

static void camera_to_world(const View *view, mat3 matrix) {
    if (view->view.given) {
        camera_invert_view(&view->view, matrix);
        if (view->engine == ENGINE_DIRECT3D)
            mirror_input(matrix, Z);
        if (view->engine != ENGINE_OPENGL && view->engine != ENGINE_VULKAN)
            mirror_output(matrix, Z);
    } else {
        glm_mat3_identity(matrix);
        turn(matrix, -view->roll, GLM_ZUP);
        turn(matrix, view->pitch, GLM_XUP);
    }
    turn(matrix, -view->yaw, GLM_YUP);
}

void camera_to_sky(const View *view, const Material *material, mat3 to_sky) {
    const double *q = material->orientation;
    double length = hypot(hypot(q[X], q[Y]), hypot(q[Z], q[W]));
    versor inverse = {(float)(-q[X] / length), (float)(-q[Y] / length), (float)(-q[Z] / length),
                      (float)(q[W] / length)};
    camera_to_world(view, to_sky);
    for (int column = 0; column < 3; column++)
        glm_quat_rotatev(inverse, to_sky[column], to_sky[column]);
    turn(to_sky, -material->rotation, GLM_YUP);
}
