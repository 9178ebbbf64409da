// How well the edges of tiles meet.
#pragma once

#include "sky/arrangement.h"
#include "sky/assemble/tiles.h"

// Clockwise, so that a quarter turn adds one.
typedef enum { EDGE_TOP, EDGE_RIGHT, EDGE_BOTTOM, EDGE_LEFT, EDGE_COUNT } Edge;

// The twelve seams are three loops of four: between the sides, around up, and around down.
typedef enum { LOOP_SIDES, LOOP_UP, LOOP_DOWN, LOOP_COUNT } Loop;
enum { SEAMS_IN_LOOP = 4 };

// Means over one seam or several, of 255. Edges are first averaged along their length, which
// quiets the noise and fine detail that even a true seam shows.
typedef struct {
    float error;  // the difference across it
    float detail; // the difference between each edge and a row a little way in from it
    float spike;  // how much of the error comes from its one worst stretch
} Step;

// Whether the step is no more than the pictures beside it would lead one to expect.
bool step_joins(Step step);

typedef struct Seams Seams;

// Reads the tiles' edges. The tiles must stay as they are until seams_free().
Seams *seams_measure(const Tile *tiles, int count, int size, bool hdr);
void seams_free(Seams *seams);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Seams, seams_free)

// Across two edges, each counted on its tile as posed. Next to a missing tile it is zero.
Step seams_between(Seams *seams, Pose a, Edge edge_a, Pose b, Edge edge_b);
Step seams_one(Seams *seams, const Fit *fit, Loop loop, int index);
Step seams_loop(Seams *seams, const Fit *fit, Loop loop);

// The mean error between edges of the fit's tiles that are taken at random.
float seams_chance_error(Seams *seams, const Fit *fit);

// Whether a tile is all of one colour.
bool seams_tile_is_blank(const Seams *seams, int tile);

// The mean of a tile, of 255.
float seams_brightness(const Seams *seams, int tile);

void seams_list_broken(Seams *seams, const Fit *fit, Findings *findings);
