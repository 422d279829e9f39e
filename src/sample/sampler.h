/* Decides where rays go, and makes a whole picture of what they bring back. Call it from one thread; it shares the
 * work through the pool. Nothing allocates after sampler_init. */
#pragma once

#include "base/image.h"
#include "sample/settle.h"
#include "sample/subdivide.h"

enum { PICTURE_MAX_SIDE = 16384, PICTURE_MAX_POINTS = 1 << 25 };

/* By their enums, then NULL. */
extern const char *const SAMPLER_NAMES[];
extern const char *const PATTERN_NAMES[];
extern const char *const FILL_NAMES[];

typedef struct Sampler {
    Pool *pool;
    Sampling sampling; /* of the picture in hand */
    Subdivision subdivision;
    Image small; /* the uniform sampler's */
    Settling settling;
} Sampler;

/* If memory runs out, the arena says so. */
void sampler_init(Sampler *sampler, int width, int height, Pool *pool, Arena *arena);

/* Starts a new picture. SAMPLER_FULL ignores the budget; the others pass it only where it is under one ray in 300.
 * A budget with a ray for every pixel is spent whatever its deadline. */
SampleReport sampler_sample(Sampler *sampler, Source source, Sampling sampling, Budget budget);

/* Improves the picture in hand, whose source must not have changed. Returns the rays that it used. */
size_t sampler_refine(Sampler *sampler, Source source, Budget budget);

static inline bool sampler_is_settled(const Sampler *sampler) {
    return sampler->settling.step == SETTLE_DONE;
}

/* Writes every point of `picture`. With `overlay`, regions and samples are drawn over it. */
void sampler_resolve(const Sampler *sampler, bool overlay, const Image *picture);
