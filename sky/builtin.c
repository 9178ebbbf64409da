#include "sky/builtin.h"

#include <glib.h>
#include <string.h>

#include "sky/builtin/compass.h"
#include "sky/builtin/daylight.h"

static void white_paint(const Cube *cube) {
    memset(cube->texels, 0xFF, cube_bytes(cube->size));
}

static const Builtin builtins[] = {
    {.id = "default", .face_size = 1024, .revision = 2, .paint = daylight_paint},
    {.id = "white", .face_size = 16, .revision = 1, .paint = white_paint},
    {.id = "compass", .face_size = 512, .revision = 1, .paint = compass_paint},
};

const Builtin *builtin_find(const char *id) {
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        if (strcmp(builtins[i].id, id) == 0)
            return &builtins[i];
    return NULL;
}
