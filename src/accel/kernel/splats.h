/* What the two ways of blending splats share: a ray alone, and a packet of rays that go alike. Part of the kernel. */
#pragma once

#include "accel/kernel/children.h"
#include "accel/kernel/splat_color.h"
#include "base/lanes_math.h"

#define blend_splats WITH_SET(blend_splats, KERNEL_SET)
#define blend_splats_alone WITH_SET(blend_splats_alone, KERNEL_SET)

SplatBlender blend_splats;
SplatBlend blend_splats_alone(const SplatQuery *query, Ray world_ray);

KERNEL_INLINE Ray ray_in_instance(const SplatInstance *instance, Ray ray) {
    return (Ray){affine_vector(&instance->to_local, vec3_sub(ray.origin, instance->origin)),
                 affine_vector(&instance->to_local, ray.direction), ray.t_max};
}

/* A splat in each lane, or one in all of them. */
typedef struct SplatLanes {
    Lanes3 center, to_unit[3];
    Lanes opacity;
} SplatLanes;

KERNEL_INLINE Lanes3 load_triple(const float values[3][BVH_WIDTH], size_t first) {
    return (Lanes3){lanes_load(&values[0][first]), lanes_load(&values[1][first]), lanes_load(&values[2][first])};
}

KERNEL_INLINE Vec3 triple_at(const float values[3][BVH_WIDTH], size_t slot) {
    return vec3(values[0][slot], values[1][slot], values[2][slot]);
}

KERNEL_INLINE SplatLanes splats_of_block(const SplatBlock *block, size_t first) {
    return (SplatLanes){load_triple(block->centers, first),
                        {load_triple(block->to_unit[0], first), load_triple(block->to_unit[1], first),
                         load_triple(block->to_unit[2], first)},
                        lanes_load(&block->opacities[first])};
}

KERNEL_INLINE Lanes3 to_unit_space(const SplatLanes *splat, Lanes3 v) {
    return (Lanes3){lanes3_dot(splat->to_unit[0], v), lanes3_dot(splat->to_unit[1], v),
                    lanes3_dot(splat->to_unit[2], v)};
}

/* Distances are in lengths of the ray's direction. */
typedef struct SplatPassage {
    Lanes center_depth; /* of the centre, along the ray */
    Lanes densest_depth;
    Lanes3 densest; /* that point, in deviations from the centre */
    Lanes order;    /* the distance to the centre, which is the same for all rays from one eye */
} SplatPassage;

/* The ray is first moved along to the centre, or a thin splat would be lost in rounding. */
KERNEL_INLINE SplatPassage passage_through(const SplatLanes *splat, Lanes3 origin, Lanes3 direction,
                                           Lanes inverse_length2) {
    const Lanes3 offset = lanes3_sub(origin, splat->center);
    const Lanes depth = -lanes3_dot(offset, direction) * inverse_length2;
    const Lanes3 from = to_unit_space(splat, lanes3_along(offset, direction, depth));
    const Lanes3 step = to_unit_space(splat, direction);
    const Lanes farther = -lanes3_dot(from, step) / lanes3_dot(step, step);
    return (SplatPassage){depth, depth + farther, lanes3_along(from, step, farther),
                          lanes_sqrt(lanes3_dot(offset, offset) * inverse_length2)};
}

/* The square of the most deviations from its centre at which a splat can be seen. */
#define SPLAT_REACH2 11.1F

KERNEL_INLINE LaneMask passage_counts(const SplatPassage *passage, Lanes t_max) {
    return (lanes3_dot(passage->densest, passage->densest) < SPLAT_REACH2) & (passage->center_depth > 0) &
           (passage->densest_depth > 0) & (passage->densest_depth < t_max);
}

/* exp(-distance2 / 2) within SPLAT_REACH2, as the eighth power of a short series. It is off by under 0.0002. */
KERNEL_INLINE Lanes falloff(Lanes distance2) {
    const Lanes x = lanes_min(distance2, lanes_splat(SPLAT_REACH2)) * (-1.0F / 16);
    const Lanes tail = lanes_madd(x, lanes_madd(x, lanes_splat(0.037F), lanes_splat(1.0F / 6)), lanes_splat(0.5F));
    return lanes_square(lanes_square(lanes_square(lanes_madd(x * x, tail, x + 1))));
}

/* Zero where it is too faint, or does not count. */
KERNEL_INLINE Lanes alpha_of(const SplatLanes *splat, const SplatPassage *passage, LaneMask counts) {
    const Lanes alpha = splat->opacity * falloff(lanes3_dot(passage->densest, passage->densest));
    return lanes_where(counts & (alpha >= SPLAT_LEAST_ALPHA), lanes_min(alpha, lanes_splat(SPLAT_MOST_ALPHA)));
}

KERNEL_INLINE void prefetch_harmonics(const SplatTree *tree, uint32_t id) {
    __builtin_prefetch(splat_harmonics(tree, id));
    __builtin_prefetch(splat_harmonics(tree, id + 1) - 1);
}

/* Pushes the children, and starts to fetch them. */
KERNEL_INLINE size_t push_splat_children(TraversalStack *stack, size_t top, const SplatTree *tree, const BvhNode *node,
                                         SortKeys keys) {
    const size_t new_top = push(stack, top, keys, node->children);
    for (size_t slot = new_top; slot > top; slot--) {
        const BvhRef place = stack->places[slot - 1];
        const char *start = place & BVH_LEAF ? (const char *)&tree->blocks[bvh_leaf_first(place)]
                                             : (const char *)&tree->bvh.nodes[place];
        for (size_t offset = 0; offset < sizeof(BvhNode); offset += CACHE_LINE)
            __builtin_prefetch(start + offset);
    }
    return new_top;
}

/* A splat that a ray or a packet has met. Layers sort as these numbers do. */
typedef uint64_t LayerKey;

KERNEL_INLINE LayerKey layer_key(float order, uint32_t payload) {
    return (uint64_t)bits_of_float(order) << 32 | payload;
}

KERNEL_INLINE float layer_order(LayerKey key) {
    return float_of_bits((uint32_t)(key >> 32));
}

/* The list has a zero before its start. Layers come nearly in order, so few have to move. */
KERNEL_INLINE void layers_insert(LayerKey *end, LayerKey key) {
    for (; end[-1] > key; end--)
        end[0] = end[-1];
    end[0] = key;
}

/* A ray that was stopped early takes what it has as all that there is. */
KERNEL_INLINE SplatBlend blend_finished(SplatBlend blend, float least_transmittance) {
    return blend.transmittance < least_transmittance
               ? (SplatBlend){blend.color / (1 - blend.transmittance), 0, blend.median}
               : blend;
}
