/* The lower level of the hierarchy: one mesh's triangles, in the mesh's own space. Built once. */
#pragma once

#include "accel/bvh.h"
#include "base/shape.h"

/* A leaf's triangles side by side. Spare slots repeat the last one. */
typedef struct TriangleBlock {
    alignas(32) float corners[3][3][BVH_WIDTH]; /* by corner, then axis, then triangle */
    uint32_t ids[BVH_WIDTH];
} TriangleBlock;

typedef struct MeshTree {
    Bvh bvh; /* a leaf's "first" is the index of its block */
    const TriangleBlock *blocks;
    Bounds bounds;
} MeshTree;

/* The tree lives in `arena` and keeps no pointer to the input. False if memory ran out. */
bool mesh_tree_build(const Vec3 *positions, const Triangle *triangles, size_t triangle_count, Pool *pool, Arena *arena,
                     MeshTree *tree_out);
