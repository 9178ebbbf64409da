// What names say about faces, in the conventions of every engine and tool that we know.
#pragma once

#include "sky/cube.h"

// Whether a form field's name is a face's: right, top, px, negz and so on, in any letter case.
bool face_of_field(const char *field, Face *face);

typedef enum {
    NAMING_NONE,
    NAMING_WORD,   // front, _bk, u, north
    NAMING_QUAKE,  // ft: a word that tells Quake's convention from the others
    NAMING_AXIS,   // px, negative_z, +y
    NAMING_NUMBER, // 0 to 6, in an order that the name does not tell
} Naming;

typedef struct {
    Naming naming;
    int index;  // the Face, or the number
    char *stem; // the rest: "desert" of "a/desert_ft.tga", "" of "posx.jpg"; NULL with NAMING_NONE
    int set_size; // how many different faces the names give with this stem
    bool plain;   // a whole word of several letters, which is seldom there by chance
} FaceName;

// Reads files' names together, each in the way that makes the fullest set. That settles what one
// name cannot: "castleft" beside "castlebk" is a front, and beside "castright" a left. A name that
// is in no set can mislead ("loft.hdr").
void face_names_read(const char *const *names, int count, FaceName *read);
void face_names_clear(FaceName *read, int count);
