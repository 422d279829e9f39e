/* The lower level of the hierarchy: one mesh's triangles, or one cloud's balls, in its own space. Built once. */
#pragma once

#include "accel/cloud_tree.h"
#include "accel/splat_tree.h"
#include "base/shape.h"

/* A leaf's triangles side by side. Spare slots repeat the last one. */
typedef struct TriangleBlock {
    alignas(32) float corners[3][3][BVH_WIDTH]; /* by corner, then axis, then triangle */
    uint32_t ids[BVH_WIDTH];
} TriangleBlock;

/* The same for balls. */
typedef struct SphereBlock {
    alignas(32) float centers[3][BVH_WIDTH];
    float inverse_radii[BVH_WIDTH];
    uint32_t ids[BVH_WIDTH];
} SphereBlock;

typedef struct Blas {
    Bvh bvh;                     /* a leaf's "first" is the index of its block */
    const TriangleBlock *blocks; /* one of these two is NULL */
    const SphereBlock *spheres;
    const CloudTree *cloud;  /* for a large cloud, in place of all those; else NULL */
    const SplatTree *splats; /* the same for Gaussian splats */
    Bounds bounds;
    const bool *hidden; /* the triangles that blas_refit leaves out; may be NULL */
} Blas;

/* With `radii`, the elements are balls about the positions, and else triangles. */
typedef struct Primitives {
    const Vec3 *positions;
    const Triangle *triangles;
    size_t count;
    const float *radii;
} Primitives;

/* The tree lives in `arena` and keeps no pointer to the input. False if cancelled or out of memory. */
bool blas_build(Primitives elements, Pool *pool, const Progress *progress, Arena *arena, Blas *tree_out);

/* For at least CLOUD_LEAF_POINTS balls in k-d order, which must outlast the tree. False if memory ran out. */
bool blas_build_large_cloud(Primitives balls, Pool *pool, Arena *arena, Blas *tree_out);

/* False if cancelled or out of memory. */
bool blas_build_splats(SplatSet splats, Pool *pool, const Progress *progress, Arena *arena, Blas *tree_out);
