// The input is an upload's file names, a line each. Every file is the same small picture.
#include <stdlib.h>
#include <string.h>

#include "sky/assemble.h"
#include "sky/names.h"
#include "tests/fuzz/harness.h"
#include "tests/support/pictures.h"

enum { MAX_FILES = 8, SIZE = 2 };

static Bytes small_picture(void) {
    static Buffer file;
    if (!file.data) {
        g_auto(Picture) picture = picture_new(SIZE, SIZE);
        file = picture_to_png(&picture);
    }
    return buffer_bytes(&file);
}

// Whatever the names, no file makes two faces.
static void assemble_named(char **names, int count) {
    SkyFile files[MAX_FILES];
    for (int i = 0; i < count; i++)
        files[i] = (SkyFile){"", names[i], small_picture()};
    SkySource source = {files, count, .options = {.repair = true, .max_face = SIZE}};
    Texel texels[FACE_COUNT * SIZE * SIZE];
    Arrangement arrangement;
    Findings findings;
    Error error;
    if (!sky_assemble(&source, NULL, &(Cube){SIZE, false, texels}, &arrangement, &findings, &error))
        return;
    for (Face face = 0; face < FACE_COUNT; face++)
        for (Face other = 0; other < face; other++)
            if (arrangement.faces[face].file == arrangement.faces[other].file)
                abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) names = g_strsplit(text ? text : "", "\n", MAX_FILES);
    int count = (int)g_strv_length(names);
    FaceName read[MAX_FILES];
    face_names_read((const char *const *)names, count, read);
    for (int i = 0; i < count; i++) {
        const char *stem = read[i].stem;
        bool spoiled =
            stem && g_utf8_validate(names[i], -1, NULL) && !g_utf8_validate(stem, -1, NULL);
        if (spoiled || (stem && strlen(stem) > strlen(names[i])))
            abort();
    }
    face_names_clear(read, count);
    assemble_named(names, count);
    return 0;
}

void fuzz_make_seeds(void) {
    const char *seeds[] = {
        "right.png\nleft.png\ntop.png\nbottom.png\nfront.png\nback.png",
        "a/castlert.tga\na/castlelf.tga\na/castleup.tga\na/castleft.tga\na/castlebk.tga",
        "Sky_Cam_2_Left+X.png\nSky_Cam_3_Right-X.png\npos_y\nnegative-y\nzp\nz-",
        "panorama_0.png\npanorama_1.png\npanorama_2.png\npanorama_3.png\npanorama_4.png",
        "1\n2\n3\n4\n5\n6",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++)
        fuzz_seed(bytes_of_text(seeds[i]));
}
