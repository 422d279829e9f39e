/* An 8-wide bounding volume hierarchy and its builder, which sees nothing but boxes. */
#pragma once

#include <stdalign.h>

#include "base/arena.h"
#include "base/bounds.h"
#include "base/float4.h"
#include "base/pool.h"
#include "base/progress.h"

enum {
    BVH_WIDTH = 8,
    BVH_MAX_DEPTH = 56,
    BVH_MAX_BOXES = 1 << 27,
};

/* A node's index, or BVH_LEAF with the index of the leaf's first entry and, in the low three bits, its size less 1. */
typedef uint32_t BvhRef;

#define BVH_LEAF 0x80000000U
#define BVH_NONE 0xFFFFFFFFU

static inline BvhRef bvh_leaf(uint32_t first, uint32_t size) {
    return BVH_LEAF | first << 3 | (size - 1);
}

static inline uint32_t bvh_leaf_first(BvhRef leaf) {
    return (leaf & ~BVH_LEAF) >> 3;
}

static inline uint32_t bvh_leaf_size(BvhRef leaf) {
    return (leaf & 7) + 1;
}

/* Children in use come first. The others have inside-out boxes. */
typedef struct BvhNode {
    alignas(CACHE_LINE) float planes[3][2][BVH_WIDTH]; /* by axis, then low or high, then child */
    BvhRef children[BVH_WIDTH];
    uint32_t child_count;
} BvhNode;

_Static_assert(sizeof(BvhNode) == 256, "a node is four cache lines");

/* The builder's input. `id` shares the space of the unused fourth lane, so that a corner is one load. */
typedef struct BvhBox {
    alignas(16) Vec3 min;
    uint32_t id;
    Vec3 max;
    uint32_t padding;
} BvhBox;

typedef struct Bvh {
    BvhNode *nodes;
    uint32_t node_count;
    BvhRef root; /* BVH_NONE if there is nothing in it */
} Bvh;

/* The most nodes that a build can use. */
size_t bvh_node_capacity(size_t box_count, uint32_t leaf_size);

/* Builds in the caller's `nodes` and allocates nothing. It reorders `boxes`, and leaves refer to runs of at most
 * `leaf_size` of them. The shape of the tree does not depend on `pool`, which may be NULL. A build that is
 * cancelled through `progress` stops soon, and gives an empty tree. */
Bvh bvh_build(BvhBox *boxes, size_t box_count, uint32_t leaf_size, BvhNode *nodes, Pool *pool,
              const Progress *progress);

/* Makes each leaf's "first" its own number, depth first, so that leaves near in space can be near in memory. Lists the
 * leaves as they were, and returns how many there are. */
size_t bvh_number_leaves(Bvh *bvh, BvhRef *leaves_out);
