// What names say about faces, in the conventions of every engine and tool that we know.
#pragma once

#include "sky/cube.h"

// Whether a form field's name is a face's: right, top, px, negz and so on, in any letter case.
bool face_of_field(const char *field, Face *face);

// If a file's name, without its folder, seems to say which face it is: the rest of the name,
// without separators or extension, for g_free(). "desert_ft.tga" gives "desert", and "posx.jpg"
// gives "". Otherwise NULL. One name alone can mislead ("loft.hdr"), so look for a set that shares
// a stem.
char *face_file_stem(const char *name);
