#include "renderer/view.h"

#include <math.h>

#include "renderer/camera.h"

bool view_check(const View *view, Error *error) {
    mat3 inverse;
    if (view->view.given && !camera_invert_view(&view->view, inverse))
        return fail(error, ERROR_BAD_PARAMETER, "view",
                    "view has no inverse, so it is no camera; give the world-to-camera matrix as "
                    "16 numbers in OpenGL's memory order");
    if (view->proj.given && !camera_is_ortho(view) && !camera_invert_proj(&view->proj, inverse))
        return fail(error, ERROR_BAD_PARAMETER, "proj",
                    "proj has no inverse, so it is no camera; give the projection matrix as 16 "
                    "numbers in OpenGL's memory order");
    return true;
}

static double proj_aspect(const EngineMatrix *proj) {
    const double *m = proj->values;
    double aspect = hypot(m[1], m[5]) / hypot(m[0], m[4]);
    return isnormal(aspect) ? aspect : 1;
}

double view_natural_aspect(const View *view) {
    switch (view->projection) {
    case PROJECTION_EQUIRECT:
        return 2;
    case PROJECTION_CROSS:
        return 4.0 / 3;
    case PROJECTION_PERSPECTIVE:
    case PROJECTION_ORTHO:
        return view->proj.given ? proj_aspect(&view->proj) : 1;
    default:
        return 1;
    }
}

bool view_has_alpha(const View *view) {
    bool shows_background =
        !view->sky || view->projection == PROJECTION_CROSS || view->projection == PROJECTION_BALL;
    return shows_background && view->background[3] < 1;
}
