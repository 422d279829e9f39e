/* Turns what a tile's regions want into its list of requests: the pixels to trace next. */
#pragma once

#include "sample/kernel.h"
#include "sample/pattern.h"
#include "sample/tile_grid.h"

/* Regions above `rank` take their next step, and `share` of those at it, drawn by `seed`. */
typedef struct Cutoff {
    int rank;
    float share;
    uint32_t seed;
} Cutoff;

typedef struct RequestRules {
    const TileGrid *grid;
    Stencil stencils[TOP_LEVEL + 1];
    bool follows_edges;
    bool is_finishing; /* a split would come too late for its new gaps to be halved */
} RequestRules;

/* For a tile that has just been started. */
void request_first_samples(SampleTile *tile, const RequestRules *rules);

/* The regions that take a step lose their rank, and their cost is taken from its count in `histogram`. */
void request_next_samples(SampleTile *tile, const RequestRules *rules, Cutoff cut, uint32_t histogram[RANKS]);

/* Lists the leads of at least that rank. It reads the regions of the tiles around, which must not be changing. */
void request_leads(SampleTile *tile, const TileGrid *grid, int least_rank);
