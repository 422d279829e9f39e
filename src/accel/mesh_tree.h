/* The lower level of the hierarchy: one mesh's triangles, or one cloud's balls, in its own space. Built once. */
#pragma once

#include "accel/bvh.h"
#include "base/shape.h"

/* A leaf's triangles side by side. Spare slots repeat the last one. */
typedef struct TriangleBlock {
    alignas(32) float corners[3][3][BVH_WIDTH]; /* by corner, then axis, then triangle */
    uint32_t ids[BVH_WIDTH];
} TriangleBlock;

/* The same for balls. */
typedef struct BallBlock {
    alignas(32) float centers[3][BVH_WIDTH];
    float inverse_radii[BVH_WIDTH];
    uint32_t ids[BVH_WIDTH];
} BallBlock;

typedef struct MeshTree {
    Bvh bvh;                     /* a leaf's "first" is the index of its block */
    const TriangleBlock *blocks; /* one of these two is NULL */
    const BallBlock *balls;
    Bounds bounds;
} MeshTree;

/* With `radii`, the elements are balls about the positions, and else triangles. */
typedef struct Elements {
    const Vec3 *positions;
    const Triangle *triangles;
    size_t count;
    const float *radii;
} Elements;

/* The tree lives in `arena` and keeps no pointer to the input. False if memory ran out. */
bool mesh_tree_build(Elements elements, Pool *pool, Arena *arena, MeshTree *tree_out);
