#include "tests/support/saved_skies.h"

#include <math.h>
#include <string.h>

Faces faces_of_sky(SkyFunction *sky, int size) {
    Faces faces;
    for (int face = 0; face < 6; face++)
        faces.of[face] = picture_of_face(sky, face, size);
    return faces;
}

void faces_free(Faces *faces) {
    for (int face = 0; face < 6; face++)
        picture_free(&faces->of[face]);
}

int face_of_letter(char letter) {
    for (int face = 0; face < 6; face++)
        if (g_ascii_tolower(letter) == face_fields[face][0])
            return face;
    return -1;
}

static Picture turned_copy(const Picture *picture, int quarters, bool flip) {
    int last = picture->width - 1;
    Picture turned = picture_new(picture->width, picture->width);
    for (int y = 0; y <= last; y++) {
        for (int x = 0; x <= last; x++) {
            int to_x = flip ? last - x : x, to_y = y;
            for (int i = 0; i < (quarters & 3); i++) {
                int was_x = to_x;
                to_x = last - to_y;
                to_y = was_x;
            }
            memcpy(picture_at(&turned, to_x, to_y), picture_at(picture, x, y), 4);
        }
    }
    return turned;
}

void picture_turn(Picture *picture, int quarters, bool flip) {
    Picture turned = turned_copy(picture, quarters, flip);
    picture_free(picture);
    *picture = turned;
}

void picture_fill(Picture *picture, uint8_t red, uint8_t green, uint8_t blue) {
    for (int i = 0; i < picture->width * picture->height; i++)
        memcpy(picture->rgba + 4 * i, (uint8_t[]){red, green, blue, 255}, 4);
}

void picture_paste(Picture *canvas, const Picture *picture, int left, int top) {
    for (int y = 0; y < picture->height; y++)
        memcpy(picture_at(canvas, left, top + y), picture_at(picture, 0, y),
               (size_t)4 * picture->width);
}

Picture picture_of_cells(const Faces *faces, const char *layout) {
    int size = faces->of[0].width, columns = (int)strcspn(layout, "/");
    int rows = ((int)strlen(layout) + 1) / (columns + 1);
    Picture canvas = picture_new(columns * size, rows * size);
    picture_fill(&canvas, 255, 255, 255);
    for (int i = 0; layout[i]; i++) {
        int face = face_of_letter(layout[i]);
        if (face < 0)
            continue;
        g_auto(Picture) cell =
            turned_copy(&faces->of[face], g_ascii_islower(layout[i]) ? 2 : 0, false);
        picture_paste(&canvas, &cell, i % (columns + 1) * size, i / (columns + 1) * size);
    }
    return canvas;
}

Picture picture_of_panorama(SkyFunction *sky, int width, int height) {
    Picture picture = picture_new(width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            double longitude = 2 * M_PI * ((x + 0.5) / width - 0.5);
            double latitude = M_PI * (0.5 - (y + 0.5) / height), level = cos(latitude), rgb[3];
            sky((double[]){level * sin(longitude), sin(latitude), -level * cos(longitude)}, rgb);
            for (int c = 0; c < 3; c++)
                picture_at(&picture, x, y)[c] = (uint8_t)lround(255 * CLAMP(rgb[c], 0, 1));
        }
    }
    return picture;
}
