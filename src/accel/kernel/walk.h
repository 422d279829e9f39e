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

KERNEL_INLINE float farthest_reach(const Bundle *bundle, RaySet rays) {
    float range[2];
    find_range(bundle->hits->distance, rays, range);
    return range[1];
}

KERNEL_INLINE Frustum frustum_round(const Bundle *bundle, RaySet rays) {
    Frustum frustum;
    frustum.reach = farthest_reach(bundle, rays);
    for (int axis = 0; axis < 3; axis++) {
        float origins[2];
        find_range(bundle->origin[axis], rays, origins);
        find_range(bundle->inverse[axis], rays, frustum.inverses[axis]);
        const int front = frustum.front[axis] = frustum.inverses[axis][0] < 0;
        frustum.is_open[axis] = front && frustum.inverses[axis][1] > 0;
        frustum.origins[axis][0] = origins[!front];
        frustum.origins[axis][1] = origins[front];
    }
    return frustum;
}

KERNEL_INLINE RaySet rays_entering(const Bundle *bundle, const BvhNode *node, uint32_t child, RaySet rays) {
    Lanes3 corners[2];
    for (int i = 0; i < 2; i++)
        corners[i] =
            lanes3_splat(vec3(node->planes[0][i][child], node->planes[1][i][child], node->planes[2][i][child]));
    RaySet entering = 0;
    RaySet left = rays;
    for (unsigned bits; left;) {
        const size_t first = take_packet(&left, &bits);
        const Slabs slabs = {load_vectors(bundle->inverse, first), load_vectors(bundle->to_low, first),
                             load_vectors(bundle->to_high, first)};
        const Lanes reach = lanes_load(&bundle->hits->distance[first]);
        entering |= (RaySet)lanes_bits(intersect_bounds(&slabs, corners[0], corners[1], reach)) << first;
    }
    return entering & rays;
}

/* A walk through one tree, depth first. A child is tested when its turn comes, against what has been hit by then. */
typedef struct Walk {
    const Bundle *bundle;
    Frustum frustum; /* unless the rays are few from the start */
    size_t top;
    Trail trail;
    RaySet rays[TRAIL_SIZE]; /* that entered the parent of each place */
} Walk;

KERNEL_INLINE void walk_start(Walk *walk, const Bundle *bundle, RaySet rays) {
    walk->bundle = bundle;
    walk->top = 0;
    walk->frustum.reach = RAY_ENDLESS;
    if (count_of(rays) > FEW)
        walk->frustum = frustum_round(bundle, rays);
}

KERNEL_INLINE void walk_into(Walk *walk, BvhRef node, RaySet rays) {
    for (size_t i = 0; i < BVH_WIDTH; i++)
        walk->rays[walk->top + i] = rays;
    walk->top = count_of(rays) > FEW
                    ? trail_push_for_frustum(&walk->trail, walk->top, walk->bundle, node, &walk->frustum)
                    : trail_push_for_rays(&walk->trail, walk->top, walk->bundle, node, rays);
}

/* The rays that enter the next place that any do; none at the end. */
KERNEL_INLINE RaySet walk_on(Walk *walk, BvhRef *place_out) {
    RaySet rays = 0;
    while (!rays && walk->top > 0) {
        const uint32_t place = walk->trail.places[--walk->top];
        const bool is_nearest = walk->bundle->query == QUERY_NEAREST;
        if (float_of_bits(is_nearest ? (uint32_t)walk->trail.entries[walk->top] & -(uint32_t)BVH_WIDTH : 0) >
            walk->frustum.reach * EXIT_SLACK)
            continue;
        const BvhNode *parent = &walk->bundle->nodes[place / BVH_WIDTH];
        *place_out = parent->children[place % BVH_WIDTH];
        rays = rays_entering(walk->bundle, parent, place % BVH_WIDTH, walk->rays[walk->top]);
    }
    return rays;
}
