/* Takes a still picture to its final state, a budget at a time: first a ray for every point, then many for each point
 * on an edge. The end result is the same whatever was traced before, and however the work was cut up. */
#pragma once

#include "sample/lattice.h"

enum { EDGE_SAMPLES = 12 };

typedef enum SettleStep { SETTLE_EVERY_POINT, SETTLE_EDGES, SETTLE_DONE } SettleStep;

typedef struct Settling {
    SettleStep step;
    size_t next_block;
    int samples;     /* for every point, in place of more on edges alone; or 0 */
    bool retraces;   /* the samples in hand are too rough to keep */
    uint64_t *edges; /* laid out as the lattice's `traced` */
} Settling;

void settling_init(Settling *settling, const Lattice *lattice, Arena *arena);
void settling_restart(Settling *settling, int samples, bool retraces);

/* From 0 to 1, roughly. */
double settling_share_done(const Settling *settling, const Lattice *lattice);

/* Always gets somewhere, and may pass the budget by a few hundred rays. Returns the rays that it used. */
size_t settling_advance(Settling *settling, Lattice *lattice, Source source, Budget budget, Pool *pool);

/* Queues every point of the picture that is not yet traced, in an order that makes compact packets. */
void queue_every_point(Lattice *lattice);
