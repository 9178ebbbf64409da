// Which texels of which file make each face. The record keeps it, so that every later release
// shows the same sky without deciding again.
#pragma once

#include "base/json.h"
#include "sky/cube.h"

typedef enum {
    LAYOUT_AUTO, // only in a request
    LAYOUT_FACES,
    LAYOUT_EQUIRECT,
    LAYOUT_HCROSS,
    LAYOUT_VCROSS,
    LAYOUT_STRIP,
    LAYOUT_SHEET,
    LAYOUT_CUBEMAP, // a DDS or KTX cubemap; never in a request
} Layout;

// In the order of Layout, ended by NULL.
extern const char *const layout_names[];

typedef struct {
    int file;                // an index into the sky's files, or -1 for a face that repair made
    int x, y, width, height; // the part of that image
    int turn;                // degrees clockwise, after the flip
    bool flip;               // left for right
} Placement;

typedef struct {
    Layout layout;
    int face_size;
    bool hdr;
    Placement faces[FACE_COUNT];
} Arrangement;

// What arranging found, for people to read.
typedef struct {
    int correction_count, broken_seam_count;
    char corrections[16][400];
    struct {
        Face between[2];
        double error; // the mean difference across it, of 255
    } broken_seams[12];
} Findings;

// The readers check every value, and are false for anything that the writers would not write.
cJSON *arrangement_to_json(const Arrangement *arrangement);
bool arrangement_from_json(const cJSON *json, int file_count, Arrangement *arrangement);

// Adds "corrections" and "broken_seams" to an object, as the API shows them, and reads them back.
void findings_add_to_json(const Findings *findings, cJSON *object);
bool findings_from_json(const cJSON *object, Findings *findings);
