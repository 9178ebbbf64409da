// Headers cannot tell a cross from a screenshot of the same shape, but texels mostly can.
#include "sky/pack/stages.h"

// The most that is spent on it. Larger pictures, and those that come too late, go by their names.
#define EACH_BYTES (64 * MIB)
enum { ALL_TEXELS = 64 << 20, LEAST_CHARGE = 64 << 10 };

static bool is_worth_examining(const Candidate *candidate) {
    const Item *item = candidate_first(candidate);
    const SkyPlan *plan = &candidate->sky.plan;
    return candidate->items->len == 1 && candidate->sky.usable && item_has_a_cameras_shape(item) &&
           !item->preview_named && !plan->hdr && !plan->needs_blocks &&
           plan->working_bytes <= EACH_BYTES;
}

void examine_candidates(const GPtrArray *candidates, const AssembleOptions *options) {
    size_t texels = 0;
    for (guint i = 0; i < candidates->len && texels < ALL_TEXELS; i++) {
        Candidate *candidate = candidates->pdata[i];
        if (!is_worth_examining(candidate))
            continue;
        const Item *item = candidate_first(candidate);
        texels += MAX((size_t)item->info.width * item->info.height, LEAST_CHARGE);
        candidate->likeness = sky_examine(&(SkySource){&item->source->file, 1, *options, NULL});
        candidate->doubtful = candidate->likeness == LIKE_A_PHOTOGRAPH;
    }
}
