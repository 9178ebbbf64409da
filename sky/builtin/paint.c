#include "sky/builtin/paint.h"

#include <glib.h>

#include "base/parallel.h"

typedef struct {
    const Cube *cube;
    Shader *shader;
    const void *scene;
} Painting;

static void paint_row(void *context, int index) {
    const Painting *painting = context;
    int size = painting->cube->size;
    float step = 2 / (float)size, down = ((float)(index % size) + 0.5f) * step - 1;
    g_autofree Light *row = g_new(Light, size);
    for (int x = 0; x < size; x++)
        row[x] =
            painting->shader(painting->scene, index / size, ((float)x + 0.5f) * step - 1, down);
    texels_from_light((float *)row, size, false, painting->cube->texels + (size_t)index * size);
}

void paint_cube(const Cube *cube, Shader *shader, const void *scene) {
    parallel_for(FACE_COUNT * cube->size, paint_row, &(Painting){cube, shader, scene});
}
