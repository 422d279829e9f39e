/* Adaptive subdivision: rays go to the regions whose colours vary most, until the rays or the regions run out. */
#pragma once

#include "base/pool.h"
#include "sample/lines.h"
#include "sample/request.h"

typedef struct TileGroup TileGroup;

typedef struct Subdivision {
    SampleKernel kernel;
    ChordTables chords;
    TileGrid grid;
    TileGroup *groups;
    size_t group_count;
    Lines lines;
    Rgb *colors; /* these two are for each of the grid's samples */
    PackedLab *labs;
} Subdivision;

typedef struct SubdivisionPlan {
    Weighing weighing;
    Pattern pattern;
    int region_rays;
    int start_level; /* of the first regions, which are sampled whatever the budget */
    float footprint; /* the width that a ray stands for, in pixels */
} SubdivisionPlan;

/* If memory runs out, the arena says so. */
void subdivision_init(Subdivision *subdivision, int width, int height, const Pool *pool, Arena *arena);

/* The result does not depend on the number of threads. */
SampleReport subdivision_run(Subdivision *subdivision, Source source, SubdivisionPlan plan, Budget budget, Pool *pool);
