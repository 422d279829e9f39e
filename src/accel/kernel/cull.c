/* Rules out, in one test for a whole batch, the children and triangles that none of its rays can meet. */
#include "accel/kernel/children.h"

KERNEL_INLINE size_t push_children(TraversalStack *stack, size_t top, SortKeys keys, BvhRef node) {
    uint32_t places[BVH_WIDTH];
    for (uint32_t child = 0; child < BVH_WIDTH; child++)
        places[child] = node * BVH_WIDTH + child;
    return push(stack, top, keys, places);
}

size_t stack_push_for_rays(TraversalStack *stack, size_t top, const RayStream *stream, BvhRef node, RaySet rays) {
    SortKeys all;
    memset(&all, MISSED, sizeof all);
    for (; rays; rays &= rays - 1) {
        const BoxTestRay box_ray = probe_of(stream, (size_t)__builtin_ctzll(rays));
        const SortKeys own = keys_for_ray(&stream->nodes[node], &box_ray, stream->query);
        for (int part = 0; part < PARTS; part++) {
            const LaneMask is_sooner =
                (all.parts[part] < 0) | ((own.parts[part] >= 0) & (own.parts[part] < all.parts[part]));
            all.parts[part] = (own.parts[part] & is_sooner) | (all.parts[part] & ~is_sooner);
        }
    }
    return push_children(stack, top, all, node);
}

size_t stack_push_for_frustum(TraversalStack *stack, size_t top, const RayStream *stream, BvhRef node,
                              const Frustum *frustum) {
    const BvhNode *parent = &stream->nodes[node];
    SortKeys keys;
    for (int part = 0; part < PARTS; part++) {
        Chord chord = {lanes_splat(0), lanes_splat(frustum->t_max)};
        for (int axis = 0; axis < 3; axis++) {
            const float *inverses = frustum->inverses[axis];
            const int side = frustum->front[axis];
            const Lanes front = lanes_load(&parent->planes[axis][side][part * LANE_COUNT]) - frustum->origins[axis][0];
            const Lanes back = lanes_load(&parent->planes[axis][!side][part * LANE_COUNT]) - frustum->origins[axis][1];
            if (!frustum->is_open[axis])
                chord = chord_overlap(chord, (Chord){lanes_min(front * inverses[0], front * inverses[1]),
                                                     lanes_max(back * inverses[0], back * inverses[1])});
        }
        keys.parts[part] = keys_of(part, (Chord){chord.enter, chord.leave * EXIT_SLACK}, stream->query);
        keys.parts[part] |= lanes_index() + part * LANE_COUNT >= (int32_t)parent->child_count;
    }
    return push_children(stack, top, keys, node);
}

/* Runs the triangle test for the shaft's central ray, and bounds how much each edge function can differ for any other
 * ray in the shaft. Every ray misses a triangle that has one surely positive and one surely negative edge function, or
 * that lies wholly to one side. */
unsigned shaft_cull(const Shaft *shaft, const TriangleBlock *block) {
    const int across = axis_after(shaft->axis);
    const int up = axis_after(across);
    unsigned missed = 0;
    for (size_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        Lanes x[3];
        Lanes y[3];
        Lanes sizes[3];
        Lanes radii[3];
        for (int i = 0; i < 3; i++) {
            const Lanes z = lanes_load(&block->corners[i][shaft->axis][first]) - shaft->origin.z;
            x[i] = lanes_madd(z, lanes_splat(-shaft->slope.x),
                              lanes_load(&block->corners[i][across][first]) - shaft->origin.x);
            y[i] = lanes_madd(z, lanes_splat(-shaft->slope.y),
                              lanes_load(&block->corners[i][up][first]) - shaft->origin.y);
            sizes[i] = lanes_abs(x[i]) + lanes_abs(y[i]);
            radii[i] = lanes_madd(lanes_abs(z), lanes_splat(shaft->widening),
                                  lanes_madd(sizes[i], lanes_splat(0x1p-19F), lanes_splat(shaft->radius)));
        }
        LaneMask positive = {0};
        LaneMask negative = {0};
        for (int i = 0; i < 3; i++) {
            const int k = axis_after(i);
            const Lanes weight = x[i] * y[k] - y[i] * x[k];
            const Lanes doubt = lanes_madd(radii[i], sizes[k] + radii[k], radii[k] * (sizes[i] + radii[i]));
            positive |= weight > doubt;
            negative |= -weight > doubt;
        }
        const Lanes aside =
            lanes_max(lanes_max(lanes_min(x[0], lanes_min(x[1], x[2])), -lanes_max(x[0], lanes_max(x[1], x[2]))),
                      lanes_max(lanes_min(y[0], lanes_min(y[1], y[2])), -lanes_max(y[0], lanes_max(y[1], y[2]))));
        missed |= lanes_bits((positive & negative) | (aside > lanes_max(radii[0], lanes_max(radii[1], radii[2]))))
                  << first;
    }
    return ~missed;
}
