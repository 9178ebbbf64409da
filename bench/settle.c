// Prints the CPU seconds that it takes to settle six faces by their seams, which an upload's own
// time is too noisy to show. Takes their size, and their texels on standard input in OpenGL's
// order.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "sky/assemble/search.h"

int main(int argc, char **argv) {
    Cube cube = {.size = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0};
    g_autofree Texel *texels = cube.texels = g_malloc(cube_bytes(cube.size));
    if (!texels || fread(texels, cube_bytes(cube.size), 1, stdin) != 1) {
        fputs("usage: settle SIZE < TEXELS\n", stderr);
        return 2;
    }
    Tile tiles[FACE_COUNT];
    for (Face face = 0; face < FACE_COUNT; face++)
        tiles[face] = (Tile){cube_face(&cube, face).texels, cube.size};
    // Swapped sides and turned caps, so that the search has its work to do.
    Fit misnamed = fit_from_letters("LRudFB");

    clock_t start = clock();
    g_autoptr(Seams) seams = seams_measure(tiles, FACE_COUNT, cube.size, false);
    int chosen;
    Fit fit = search_from_proposals(seams, &misnamed, 1, &chosen);
    seams_list_broken(seams, &fit, &(Findings){0});
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
