#include "sky/builtin/paint.h"

#include <glib.h>

#include "base/parallel.h"

typedef struct {
    const Cube *cube;
    RowShader *shader;
    const void *scene;
} Painting;

static void paint_row(void *context, int index) {
    const Painting *painting = context;
    int size = painting->cube->size;
    g_autofree Light *row = g_new(Light, size);
    painting->shader(painting->scene, index / size, texel_middle(index % size, size), size, row);
    texels_from_light((float *)row, size, false, painting->cube->texels + (size_t)index * size);
}

void paint_cube(const Cube *cube, RowShader *shader, const void *scene) {
    parallel_for(FACE_COUNT * cube->size, paint_row, &(Painting){cube, shader, scene});
}
