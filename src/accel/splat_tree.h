/* The hierarchy of a set of Gaussian splats, and what a ray gathers from them. A splat is as opaque to a ray as it is
 * at the ray's densest point (Moenne-Loccoz et al., "3D Gaussian Ray Tracing", 2024). The splats are blended in the
 * order of their centres' distances, much as they were in training. */
#pragma once

#include "accel/bvh.h"
#include "accel/ray.h"
#include "base/gaussian.h"
#include "base/kernel_kind.h"

/* As in training: a fainter splat is left out, and none is quite opaque. */
#define SPLAT_LEAST_ALPHA (1.0F / 255)
#define SPLAT_MOST_ALPHA 0.99F

/* A leaf's splats side by side. Spare slots have no opacity. */
typedef struct SplatBlock {
    alignas(CACHE_LINE) float centers[3][BVH_WIDTH];
    float to_unit[3][3][BVH_WIDTH]; /* by row, then column: it makes the splat a ball with a deviation of 1 */
    float opacities[BVH_WIDTH];
    uint32_t ids[BVH_WIDTH];
} SplatBlock;

/* The arrays stay the caller's, and the harmonics must outlast the tree. */
typedef struct SplatSet {
    const Vec3 *centers;
    const Gaussian *shapes;
    const Harmonic *harmonics;
    unsigned degree;
    size_t count;
} SplatSet;

typedef struct SplatTree {
    Bvh bvh; /* a leaf's "first" is the index of its block */
    const SplatBlock *blocks;
    const Harmonic *harmonics;
    unsigned degree;
    Vec3 center;              /* these three are medians: of the splats' places, */
    float spread, usual_size; /* of their distances from there, and of their boxes' sizes */
} SplatTree;

typedef struct SplatInstance {
    const SplatTree *tree;
    Vec3 origin;     /* of its own space, in the world */
    Affine to_local; /* for offsets from there */
    uint32_t id;     /* for a Hit */
} SplatInstance;

typedef enum SplatPurpose {
    SPLATS_FOR_PICTURE,
    SPLATS_FOR_PREVIEW, /* the same, with rays that stop sooner */
    SPLATS_FOR_SHADOW,  /* only the transmittance */
    SPLATS_FOR_PICKING, /* the median too, for a single ray */
} SplatPurpose;

typedef struct SplatQuery {
    const SplatInstance *instances;
    size_t instance_count;
    SplatPurpose purpose;
} SplatQuery;

/* A ray stops once less than this gets through. What it has by then counts as opaque. */
static inline float splat_least_transmittance(const SplatQuery *query) {
    return query->purpose == SPLATS_FOR_PICTURE ? 0.01F : 0.08F;
}

typedef struct SplatBlend {
    Float4 color; /* in display (sRGB) values, already multiplied by its opacity */
    float transmittance;
    Hit median; /* the splat at which half of the ray has been stopped, or a miss */
} SplatBlend;

/* The tree lives in `arena`. False if cancelled or out of memory. */
bool splat_tree_build(SplatSet splats, Pool *pool, const Progress *progress, Arena *arena, SplatTree *tree_out);

/* What each ray gathers between its origin and its t_max. Put rays that go alike side by side. Any number of threads
 * may call it. */
typedef void SplatBlender(const SplatQuery *query, const Ray *rays, size_t count, SplatBlend *blends_out);

SplatBlender *splat_blender_for(KernelKind kind);
