// Candidates come in rounds, from the likeliest way to have saved a sky to the least likely, and
// each must clearly beat the fit that stands. Seams cannot tell a sky from its mirror image, so of
// each such pair only one is ever a candidate.
#include "sky/assemble/search.h"

#include <math.h>

// A clear win divides a loop's error by more than this. No order of four flat sides halves the
// error of another, so sides of slightly different shades stay as they are named. Turning a flat
// cap changes nothing, so caps can do with less, which a rough ground needs.
static const float CLEAR_RATIO[LOOP_COUNT] = {
    [LOOP_SIDES] = 2, [LOOP_UP] = 1.4f, [LOOP_DOWN] = 1.4f};
// It also gains more than JPEG's blocks can by chance, of 255, or else, for the faint seams of a
// flat sky, a much greater ratio and more than rounding can.
static const float CLEAR_MARGIN = 0.5f, FAINT_RATIO = 3, FAINT_MARGIN = 0.1f;
// And more than a star or two that happen to line up.
static const float CLEAR_SPIKES = 5;
// Upright sides are evidence too, so a sky is stood on its head only for a cap this much brighter.
static const float CLEARLY_BRIGHTER = 1.2f;

enum { SIDE_ORDERS = 6 };

// Indices into side_faces: as they are, then left for right, then the rest.
static const int side_orders[SIDE_ORDERS][4] = {{0, 1, 2, 3}, {0, 3, 2, 1}, {0, 2, 1, 3},
                                                {0, 1, 3, 2}, {0, 2, 3, 1}, {0, 3, 1, 2}};

static float total_error(Seams *seams, const Fit *fit) {
    float total = 0;
    for (Loop loop = 0; loop < LOOP_COUNT; loop++)
        total += seams_loop(seams, fit, loop).error;
    return total;
}

// Loops are judged one by one, so that a down face which joins nothing does not hide what the
// others show. The total must fall too, or the error has only moved to another loop.
static bool clearly_beats(Seams *seams, const Fit *challenger, const Fit *holder) {
    float total_gain = total_error(seams, holder) - total_error(seams, challenger);
    for (Loop loop = 0; loop < LOOP_COUNT; loop++) {
        Step new = seams_loop(seams, challenger, loop), old = seams_loop(seams, holder, loop);
        float gain = old.error - new.error;
        bool clear = old.error > CLEAR_RATIO[loop] * new.error + CLEAR_MARGIN ||
                     old.error > FAINT_RATIO *new.error + FAINT_MARGIN;
        if (clear && step_joins(new) && gain > CLEAR_SPIKES * old.spike && total_gain > gain / 2)
            return true;
    }
    return false;
}

// The best of the candidates that clearly beat `*fit` replaces it. Gives its index, or -1.
static int hold_round(Seams *seams, Fit *fit, const Fit *candidates, int count) {
    int winner = -1;
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        float error = total_error(seams, &candidates[i]);
        if (error < least && clearly_beats(seams, &candidates[i], fit)) {
            winner = i;
            least = error;
        }
    }
    if (winner >= 0)
        *fit = candidates[winner];
    return winner;
}

static Fit with_caps_settled(Seams *seams, Fit fit) {
    for (Face cap = FACE_UP; cap <= FACE_DOWN; cap++) {
        Pose proposed = fit.faces[cap];
        for (int flip = 0; flip < 2; flip++) {
            Fit turns[4] = {fit, fit, fit, fit};
            for (int i = 0; i < 4; i++)
                turns[i].faces[cap] =
                    pose_turned(flip ? pose_flipped_vertically(proposed) : proposed, i);
            hold_round(seams, &fit, turns, 4);
        }
    }
    return fit;
}

static Fit with_sides_in_order(const Fit *fit, int order) {
    Fit ordered = *fit;
    for (int i = 0; i < 4; i++)
        ordered.faces[side_faces[i]] = fit->faces[side_faces[side_orders[order][i]]];
    return ordered;
}

static Fit with_faces_turned_over(Fit fit) {
    for (Face face = 0; face < FACE_COUNT; face++)
        fit.faces[face] = pose_turned(fit.faces[face], 2);
    return fit;
}

static Fit with_faces_flipped(Fit fit) {
    for (Face face = 0; face < FACE_COUNT; face++)
        fit.faces[face] = pose_flipped_vertically(fit.faces[face]);
    return fit;
}

static bool try_fit(Seams *seams, Fit *fit, Fit candidate) {
    return hold_round(seams, fit, &candidate, 1) == 0;
}

static void try_other_orders(Seams *seams, Fit *fit, Fit base) {
    Fit candidates[SIDE_ORDERS - 1];
    for (int order = 1; order < SIDE_ORDERS; order++)
        candidates[order - 1] = with_caps_settled(seams, with_sides_in_order(&base, order));
    hold_round(seams, fit, candidates, SIDE_ORDERS - 1);
}

// Artists leave blank the face that nobody sees. So where just one is, the proposal that has it
// underneath is the likeliest. Otherwise the first is.
static int likeliest_proposal(const Seams *seams, const Fit *proposals, int count) {
    int blanks = 0, blank = 0;
    for (Face face = 0; count > 1 && face < FACE_COUNT; face++) {
        if (seams_tile_is_blank(seams, proposals[0].faces[face].tile)) {
            blanks++;
            blank = proposals[0].faces[face].tile;
        }
    }
    for (int i = 0; blanks == 1 && i < count; i++)
        if (proposals[i].faces[FACE_DOWN].tile == blank)
            return i;
    return 0;
}

Fit search_from_proposals(Seams *seams, const Fit *proposals, int count, int *chosen) {
    *chosen = likeliest_proposal(seams, proposals, count);
    Fit fit = proposals[*chosen];
    for (int i = 0; i < count; i++)
        if (try_fit(seams, &fit, proposals[i]))
            *chosen = i;
    fit = with_caps_settled(seams, fit);
    for (int i = 0; i < count; i++)
        if (try_fit(seams, &fit, with_caps_settled(seams, proposals[i])))
            *chosen = i;

    Fit base = proposals[*chosen];
    try_other_orders(seams, &fit, base);
    // Upside down, faces were either turned or stored from the bottom row up. Each is the other's
    // mirror image with left for right, so the one that leaves those two as proposed is taken.
    try_fit(seams, &fit, with_caps_settled(seams, with_faces_turned_over(base)));
    try_fit(seams, &fit, with_caps_settled(seams, with_faces_flipped(base)));
    try_other_orders(seams, &fit, with_faces_turned_over(base));
    return fit;
}

static Fit fit_with_caps(int up, int down) {
    Fit fit = {.faces = {[FACE_UP] = {.tile = up}, [FACE_DOWN] = {.tile = down}}};
    for (int tile = 0, side = 0; tile < FACE_COUNT; tile++)
        if (tile != up && tile != down)
            fit.faces[side_faces[side++]].tile = tile;
    return fit;
}

// The same sky, rolled half a turn about front.
static Fit rolled_over(Fit fit) {
    Fit rolled = with_sides_in_order(&fit, 1);
    rolled.faces[FACE_UP] = fit.faces[FACE_DOWN];
    rolled.faces[FACE_DOWN] = fit.faces[FACE_UP];
    return with_faces_turned_over(rolled);
}

bool search_by_seams_alone(Seams *seams, Fit *fit) {
    Fit candidates[FACE_COUNT * (FACE_COUNT - 1) * SIDE_ORDERS];
    int count = 0, best = 0;
    for (int up = 0; up < FACE_COUNT; up++) {
        for (int down = 0; down < FACE_COUNT; down++) {
            for (int order = 0; up != down && order < SIDE_ORDERS; order++, count++) {
                Fit base = fit_with_caps(up, down);
                candidates[count] = with_caps_settled(seams, with_sides_in_order(&base, order));
                if (total_error(seams, &candidates[count]) < total_error(seams, &candidates[best]))
                    best = count;
            }
        }
    }
    for (int i = 0; i < count; i++)
        if (i != best && !clearly_beats(seams, &candidates[best], &candidates[i]))
            return false;
    const Pose *faces = candidates[best].faces;
    bool upside_down = seams_brightness(seams, faces[FACE_DOWN].tile) >
                       CLEARLY_BRIGHTER * seams_brightness(seams, faces[FACE_UP].tile);
    *fit = upside_down ? rolled_over(candidates[best]) : candidates[best];
    return true;
}
