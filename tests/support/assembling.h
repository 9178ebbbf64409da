// Drives sky_plan() and sky_assemble() as the decoding child does.
#pragma once

#include "sky/assemble.h"
#include "tests/support/check.h"
#include "tests/support/saved_skies.h"

enum { MAX_TRIAL_FILES = 8 };

// Files and options going in, and what came of them.
typedef struct {
    SkyFile files[MAX_TRIAL_FILES];
    int file_count;
    AssembleOptions options; // a limit of 0 means the daemon's default
    Cube cube;
    Arrangement arrangement;
    Findings findings;
    Error error;
} Trial;

void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

// Takes over `file`.
void trial_add(Trial *trial, const char *field, const char *name, Buffer file);

// Adds the faces as PNGs. `names` is six words, in the order RLUDFB, that get ".png"; "-" leaves a
// face out. With NULL they go under their fields, and have no names.
void trial_add_faces(Trial *trial, const Faces *faces, const char *names);

// Plans and assembles. On success, also checks that the arrangement, once it has been through JSON,
// gives the same texels again.
bool trial_run(Trial *trial);

// One of the cube's faces, in sRGB.
Picture trial_face(const Trial *trial, Face face);

// Runs it, and checks that every face is within `least_psnr` of these: INFINITY for exactly.
void check_assembles_to(Trial *trial, const Faces *expected, double least_psnr);

// `expected` is the corrections, joined by "; ".
void check_corrections(const Trial *trial, const char *expected);

void check_trial_refused(Trial *trial, ErrorCode code, const char *field, const char *words);
