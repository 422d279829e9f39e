/* The hierarchy of a large cloud of balls, with levels of detail. It is implicit in the order of the points, which
 * should be that of a k-d tree: each CLOUD_LEAF_POINTS of them make a leaf, and each eight boxes of one level make a
 * box of the next. So it takes under 2 bytes a point, and one pass to build. */
#pragma once

#include "accel/bvh.h"

enum { CLOUD_LEAF_BITS = 4, CLOUD_LEAF_POINTS = 1 << CLOUD_LEAF_BITS, CLOUD_MAX_LEVELS = 8 };

/* Spare children have inside-out boxes. */
typedef struct CloudNode {
    alignas(CACHE_LINE) float planes[3][2][BVH_WIDTH]; /* by axis, then low or high, then child */
} CloudNode;

typedef struct CloudTree {
    const Vec3 *positions; /* these two stay the caller's */
    const float *radii;
    size_t count;
    const CloudNode *levels[CLOUD_MAX_LEVELS]; /* the children of level 0 are leaves */
    uint32_t top_level;                        /* whose one node is the root */
    Bounds bounds;
} CloudTree;

/* How much detail the picture can show. A box that looks smaller than this from the eye is drawn solid, in place of
 * the points inside it. Every ray of a frame sees the same boxes, so shadows and mirrors agree. Zeroed, it asks for
 * every point. */
typedef struct LevelOfDetail {
    Vec3 eye;
    float size, size_per_distance;
} LevelOfDetail;

/* The tree lives in `arena`. NULL if memory ran out. */
const CloudTree *cloud_tree_build(const Vec3 *positions, const float *radii, size_t count, Pool *pool, Arena *arena);
