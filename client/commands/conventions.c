#include "client/commands/conventions.h"

#include "client/records.h"
#include "sky/names.h"

const Convention conventions[] = {
    {"OGRE, Pannellum, krpano and Marzipano", false, 0, 0},
    {"Unity's 6 Sided skybox and Luanti", true, 0, 0},
    {"Quake, GoldSrc and Source", true, 90, 270},
    {"Irrlicht", false, 90, 270},
    {"Photo Sphere Viewer", false, 180, 180},
    {0},
};

static const cJSON *placement_of(const cJSON *record, Face face) {
    return json_get(json_get(record, "faces"), face_name(face));
}

static bool follows(const Convention *convention, Face face, const FaceName *name,
                    const cJSON *placement) {
    Face called = face;
    if (convention->sides_swapped && (face == FACE_LEFT || face == FACE_RIGHT))
        called = face == FACE_LEFT ? FACE_RIGHT : FACE_LEFT;
    int turn = face == FACE_UP     ? convention->up_turn
               : face == FACE_DOWN ? convention->down_turn
                                   : 0;
    // Axes and numbers are not read in these ways.
    return (name->naming == NAMING_WORD || name->naming == NAMING_QUAKE) &&
           name->index == (int)called && !cJSON_IsTrue(json_get(placement, "flip")) &&
           cJSON_GetNumberValue(json_get(placement, "turn")) == turn;
}

const Convention *convention_of(const cJSON *record) {
    const char *files[FACE_COUNT];
    for (Face face = 0; face < FACE_COUNT; face++)
        files[face] = member_text(placement_of(record, face), "file");
    FaceName names[FACE_COUNT];
    face_names_read(files, FACE_COUNT, names);
    const Convention *found = NULL;
    for (const Convention *convention = conventions; convention->engines; convention++) {
        int following = 0;
        for (Face face = 0; face < FACE_COUNT; face++)
            following += follows(convention, face, &names[face], placement_of(record, face));
        if (following == FACE_COUNT)
            found = convention;
    }
    face_names_clear(names, FACE_COUNT);
    return found;
}
