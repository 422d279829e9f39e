/* What the kernel's files share. Those named traverse have a ray in each lane, and the others a child or a triangle.
 * Each is compiled once for each instruction set, whose name KERNEL_SET then adds to their symbols. */
#pragma once

#include "accel/kernel.h"
#include "base/kernel_set.h"

#define single_ray_test_leaf WITH_SET(single_ray_test_leaf, KERNEL_SET)
#define shaft_cull WITH_SET(shaft_cull, KERNEL_SET)
#define traverse_scattered WITH_SET(traverse_scattered, KERNEL_SET)
#define single_ray_prepare WITH_SET(single_ray_prepare, KERNEL_SET)
#define traverse_blas WITH_SET(traverse_blas, KERNEL_SET)
#define traverse_cloud WITH_SET(traverse_cloud, KERNEL_SET)
#define traverse_csg WITH_SET(traverse_csg, KERNEL_SET)
#define single_ray_finish WITH_SET(single_ray_finish, KERNEL_SET)
#define stack_push_for_frustum WITH_SET(stack_push_for_frustum, KERNEL_SET)
#define stack_push_for_rays WITH_SET(stack_push_for_rays, KERNEL_SET)

typedef enum Query { QUERY_NEAREST, QUERY_ANY } Query;

/* A bit for each ray of a batch. */
typedef uint64_t RaySet;
_Static_assert(RAY_BATCH_SIZE == 64, "a RaySet has a bit for each ray");

typedef float RayVectors[3][RAY_BATCH_SIZE];

/* A batch's rays, in the space of one tree. */
typedef struct RayStream {
    alignas(CACHE_LINE) RayVectors origin;
    RayVectors direction;
    RayVectors inverse, to_low, to_high; /* see Slabs */
    uint32_t axis[RAY_BATCH_SIZE];       /* that is z to the triangle test */
    /* The next six are for single rays in a mesh, and are set for those that are `prepared`. */
    RayVectors to_front, to_back;       /* the offsets of Slabs, by which face the ray meets first */
    uint32_t fronts[3][RAY_BATCH_SIZE]; /* where in a node those faces are, in floats */
    uint32_t axes[3][RAY_BATCH_SIZE];   /* likewise in a triangle's corner, for the axes of its Shear */
    RayVectors turned_origin, shear;    /* the rest of its Shear */
    RaySet prepared;
    RayBatch *hits; /* a ray that needs no more has a negative distance, and so enters no box */
    Query query;
    const BvhNode *nodes;
    const Blas *mesh; /* NULL in a tree of instances */
    uint32_t instance;
} RayStream;

/* Bounds on many rays at once, by interval arithmetic (Boulos, Wald and Shirley, "Geometric and Arithmetic Culling
 * Methods for Entire Ray Packets", 2006). */
typedef struct Frustum {
    int front[3];         /* which plane of each pair faces the rays */
    float origins[3][2];  /* the nearest to that plane, and the farthest from the other */
    float inverses[3][2]; /* the least and the greatest */
    bool is_open[3];      /* the rays go both ways along that axis, so it bounds nothing */
    float t_max;          /* of the ray that reaches farthest */
} Frustum;

/* A line along an axis, and how far rays stray from it sideways: `radius` at its origin, and `widening` more for each
 * unit of the axis. */
typedef struct Shaft {
    int axis;
    Vec3 origin; /* turned as for the triangle test */
    Vec2 slope;
    float radius, widening;
} Shaft;

enum { MAX_DEFERRED = 32, STACK_SIZE = 1 + MAX_DEFERRED + BVH_MAX_DEPTH * (BVH_WIDTH - 1) + BVH_WIDTH };

/* A stack of places to visit. For the nearest hit, an entry is the bits of a distance, which sort as it does. */
typedef struct TraversalStack {
    int32_t entries[STACK_SIZE];
    uint32_t places[STACK_SIZE];
} TraversalStack;

/* For each ray, the subtrees that too few rays enter to be worth a packet. The first slot of a stack is spare. */
typedef struct RayStacks {
    RaySet rays; /* that have any */
    uint32_t tops[RAY_BATCH_SIZE];
    TraversalStack stacks[RAY_BATCH_SIZE];
} RayStacks;

static inline void ray_stacks_clear(RayStacks *stacks) {
    stacks->rays = 0;
    for (size_t ray = 0; ray < RAY_BATCH_SIZE; ray++)
        stacks->tops[ray] = 1;
}

/* Returns how many places the ray then has. */
static inline uint32_t ray_stacks_push(RayStacks *stacks, size_t ray, BvhRef place, int32_t entry) {
    const uint32_t top = stacks->tops[ray]++;
    stacks->stacks[ray].places[top] = place;
    stacks->stacks[ray].entries[top] = entry;
    return top;
}

/* Both push the children that may be entered, as the node's index times BVH_WIDTH plus the child's, and return the new
 * top. */
size_t stack_push_for_frustum(TraversalStack *stack, size_t top, const RayStream *stream, BvhRef node,
                              const Frustum *frustum);
size_t stack_push_for_rays(TraversalStack *stack, size_t top, const RayStream *stream, BvhRef node, RaySet rays);

/* A bit for each of the leaf's triangles that a ray in the shaft might hit. */
unsigned shaft_cull(const Shaft *shaft, const TriangleBlock *block);

/* For a mesh that has a CloudTree. `detail` is in the mesh's own space. */
void traverse_cloud(const RayStream *stream, const LevelOfDetail *detail, RaySet rays);

/* A hit names the leaf that it is on. */
void traverse_csg(const RayStream *stream, const BvhInstance *instances, const CsgNode *root, RaySet rays);

/* These are for a mesh. traverse_scattered leaves what few rays enter on their stacks, and single_ray_finish empties
 * those. single_ray_test_leaf takes only rays that are prepared. */
void traverse_blas(RayStream *stream, RaySet all);
void single_ray_prepare(RayStream *stream, RaySet rays);
void single_ray_test_leaf(const RayStream *stream, BvhRef leaf, RaySet rays);
void traverse_scattered(RayStream *stream, RaySet rays, RayStacks *stacks);
void single_ray_finish(RayStream *stream, RayStacks *stacks);
