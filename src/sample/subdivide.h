/* Adaptive subdivision: split the regions whose colours vary most, until the rays or the regions run out. */
#pragma once

#include "sample/pattern.h"

typedef struct TileWork TileWork;

typedef struct Subdivision {
    RegionTree *trees; /* the result, one for each tile */
    int start_level;
    TileWork *work;
} Subdivision;

typedef struct SubdivisionPlan {
    Pattern pattern;
    Fill fill;
    int region_rays;
    float threshold; /* no region at or below it is split; with 0, the budget alone decides */
    int start_level; /* of the first regions, which are sampled whatever the budget; even, so that they are square */
} SubdivisionPlan;

void subdivision_init(Subdivision *subdivision, const Lattice *lattice, Arena *arena);

/* Starts from an empty lattice. The result does not depend on the number of threads. */
SampleReport subdivision_run(Subdivision *subdivision, Lattice *lattice, Source source, SubdivisionPlan plan,
                             Budget budget, Pool *pool);
