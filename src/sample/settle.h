/* Takes a still picture to its final state, a budget at a time: first a ray for every pixel, then many for each pixel
 * on an edge. The end result is the same whatever was traced before, and however the work was cut up. */
#pragma once

#include "base/pool.h"
#include "sample/block.h"
#include "sample/kernel.h"

enum { EDGE_SAMPLES = 12 };

typedef enum SettleStep { SETTLE_EVERY_PIXEL, SETTLE_EDGES, SETTLE_DONE } SettleStep;

typedef struct Settling {
    SettleStep step;
    size_t next_block; /* they go row by row */
    int samples;       /* for every pixel, in place of more on edges alone; or 0 */
    Image colors;
    uint64_t (*edges)[TILE_SIZE]; /* for each tile, a bit for each pixel */
    bool has_edges;               /* they have been found */
} Settling;

/* If memory runs out, the arena says so. */
void settling_init(Settling *settling, int width, int height, Arena *arena);
void settling_restart(Settling *settling, int samples);

/* From 0 to 1, roughly. */
double settling_share_done(const Settling *settling);

/* The first step, all at once. Returns the rays that it used. */
size_t settling_trace_every_pixel(Settling *settling, Source source, Pool *pool);

/* Always gets somewhere, and may pass the budget by one block's rays. Returns the rays that it used. */
size_t settling_advance(Settling *settling, Source source, Budget budget, Pool *pool);

/* Copies the pixels of one tile that it has traced so far. */
void settling_draw(const Settling *settling, Point origin, const Image *picture);
