/* Which sites are neighbours, with no wall between them, and the same for ever larger clusters of them. */
#pragma once

#include "bake/tiling.h"

enum { GRAPH_MAX_LEVELS = 24 };

typedef struct GraphLevel {
    size_t count;
    uint32_t *starts; /* of each node's links, and then their end */
    uint32_t *links;
    uint32_t *clusters; /* each node's node on the next level; NO_SITE if it has no neighbour */
} GraphLevel;

typedef struct Graph {
    Arena arena;
    GraphLevel levels[GRAPH_MAX_LEVELS];
    size_t level_count;
} Graph;

/* False if cancelled or out of memory. Free its arena even then. */
bool graph_build(Graph *graph, const Tiling *tiling, const BakeLoop *loop);
