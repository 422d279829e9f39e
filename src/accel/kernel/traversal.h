/* A whole batch goes down a tree together. A frustum round it rules out most of a node's children in one test, and the
 * rest are tested ray by ray. Both levels of the hierarchy share this. */
#pragma once

#include "accel/kernel/packet.h"

KERNEL_INLINE void find_range(const float *values, RaySet rays, float range_out[2]) {
    Lanes least = lanes_splat(INFINITY);
    Lanes most = -least;
    for (unsigned bits; rays;) {
        const Lanes lanes = lanes_load(&values[take_packet(&rays, &bits)]);
        least = lanes_select(lanes_of_bits(bits), lanes_min(least, lanes), least);
        most = lanes_select(lanes_of_bits(bits), lanes_max(most, lanes), most);
    }
    range_out[0] = lanes_least(least);
    range_out[1] = -lanes_least(-most);
}

KERNEL_INLINE float largest_t_max(const RayStream *stream, RaySet rays) {
    float range[2];
    find_range(stream->hits->distance, rays, range);
    return range[1];
}

KERNEL_INLINE Frustum bounding_frustum(const RayStream *stream, RaySet rays) {
    Frustum frustum;
    frustum.t_max = largest_t_max(stream, rays);
    for (int axis = 0; axis < 3; axis++) {
        float origins[2];
        find_range(stream->origin[axis], rays, origins);
        find_range(stream->inverse[axis], rays, frustum.inverses[axis]);
        const int front = frustum.front[axis] = frustum.inverses[axis][0] < 0;
        frustum.is_open[axis] = front && frustum.inverses[axis][1] > 0;
        frustum.origins[axis][0] = origins[!front];
        frustum.origins[axis][1] = origins[front];
    }
    return frustum;
}

KERNEL_INLINE RaySet rays_entering(const RayStream *stream, const BvhNode *node, uint32_t child, RaySet rays) {
    const Lanes3 corners[2] = {child_corner(node, child, 0), child_corner(node, child, 1)};
    RaySet entering = 0;
    RaySet left = rays;
    for (unsigned bits; left;) {
        const size_t first = take_packet(&left, &bits);
        const Slabs slabs = {load_vectors(stream->inverse, first), load_vectors(stream->to_low, first),
                             load_vectors(stream->to_high, first)};
        const Lanes t_max = lanes_load(&stream->hits->distance[first]);
        entering |= (RaySet)lanes_bits(intersect_bounds(&slabs, corners[0], corners[1], t_max)) << first;
    }
    return entering & rays;
}

/* A traversal of one tree, depth first. A child is tested when its turn comes, against what has been hit by then. */
typedef struct Traversal {
    const RayStream *stream;
    Frustum frustum; /* unless the rays are few from the start */
    size_t top;
    TraversalStack stack;
    RaySet rays[STACK_SIZE]; /* that entered the parent of each place */
} Traversal;

KERNEL_INLINE void traversal_start(Traversal *traversal, const RayStream *stream, RaySet rays) {
    traversal->stream = stream;
    traversal->top = 0;
    traversal->frustum.t_max = RAY_T_MAX;
    if (count_of(rays) > MAX_SINGLE_RAYS)
        traversal->frustum = bounding_frustum(stream, rays);
}

KERNEL_INLINE void traversal_descend(Traversal *traversal, BvhRef node, RaySet rays) {
    for (size_t i = 0; i < BVH_WIDTH; i++)
        traversal->rays[traversal->top + i] = rays;
    traversal->top =
        count_of(rays) > MAX_SINGLE_RAYS
            ? stack_push_for_frustum(&traversal->stack, traversal->top, traversal->stream, node, &traversal->frustum)
            : stack_push_for_rays(&traversal->stack, traversal->top, traversal->stream, node, rays);
}

/* The rays that enter the next place that any do; none at the end. */
KERNEL_INLINE RaySet traversal_next(Traversal *traversal, BvhRef *place_out) {
    RaySet rays = 0;
    while (!rays && traversal->top > 0) {
        const uint32_t place = traversal->stack.places[--traversal->top];
        const bool is_nearest = traversal->stream->query == QUERY_NEAREST;
        if (float_of_bits(is_nearest ? (uint32_t)traversal->stack.entries[traversal->top] & -(uint32_t)BVH_WIDTH : 0) >
            traversal->frustum.t_max * EXIT_SLACK)
            continue;
        const BvhNode *parent = &traversal->stream->nodes[place / BVH_WIDTH];
        *place_out = parent->children[place % BVH_WIDTH];
        rays = rays_entering(traversal->stream, parent, place % BVH_WIDTH, traversal->rays[traversal->top]);
    }
    return rays;
}
