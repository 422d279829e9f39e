/* The colour seen through each of a batch of picture points. Safe to call from many threads; allocates nothing. */
#pragma once

#include "trace/lens.h"
#include "trace/stage.h"

/* A stage, seen through a lens. */
typedef struct Shot {
    const Stage *stage;
    Lens lens;
    bool tone_mapped; /* and exposed; ray by ray, so that a bright edge averages to a smooth one */
} Shot;

/* At most RAY_BATCH_SIZE points. `footprint` is the width that each ray stands for, in points. */
void tracer_trace(const Shot *shot, const Vec2 *points, size_t count, float footprint, Rgb *colors_out);
