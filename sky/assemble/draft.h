// All that names and headers tell about a sky, before any texel is decoded.
#pragma once

#include "sky/assemble.h"
#include "sky/assemble/tiles.h"

enum { MAX_PROPOSALS = 16 };

// What proposed the fits, which decides how far seams may overrule them.
typedef enum {
    PROPOSED_BY_NOTHING, // tile n is file n
    PROPOSED_BY_NUMBERS,
    PROPOSED_BY_NAMES,
    PROPOSED_BY_SHAPE,
    PROPOSED_BY_RECORD,
} Proposer;

typedef struct {
    const SkySource *source;
    Layout layout;
    int face_size;
    bool hdr;
    int tile_count;
    Placement tiles[MAX_TILES];  // where each tile is; none is turned or flipped
    ImageInfo infos[FACE_COUNT]; // of each tile's file, or only of the one image
    int columns;                 // of one image's cells
    Proposer proposer;
    int proposal_count;
    Fit proposals[MAX_PROPOSALS]; // in order of preference
} Draft;

// Each fills in a draft that has only its source.
bool draft_from_faces(Draft *draft, Error *error);
bool draft_from_image(Draft *draft, Error *error);
bool draft_from_record(Draft *draft, Error *error);

// Whether it is a cross or a sheet.
bool draft_has_a_cameras_shape(const Draft *draft);

// A file's name without its folders, or NULL if it has none or the files all have the same one.
const char *draft_file_name(const Draft *draft, int file);

// The face that the first proposal gives to a tile.
Face draft_face_of_tile(const Draft *draft, int tile);

// Puts the tile's face or file in front of a detail that reads on from one, and in the field.
// Always false.
bool draft_blame(const Draft *draft, int tile, Error *error);

// Reads the header of a tile's file into `infos`.
bool draft_read_header(Draft *draft, int tile, Error *error);

// Refuses the one image as `unknown_layout`. `reason` follows its size. Always false.
bool draft_refuse_shape(const Draft *draft, const char *reason, Error *error);
