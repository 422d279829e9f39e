/* Tests all of a node's children at once, and pushes those that are entered in the order of their turns. */
#pragma once

#define LANES_SPAN_A_NODE
#include "accel/kernel/intersect.h"
#include "accel/kernel/ray_stream.h"

enum { PARTS = BVH_WIDTH / LANE_COUNT, MISSED = -1 };

/* For each child, the bits of the distance at which it is entered, with its number in the lowest three; or MISSED. */
typedef struct SortKeys {
    LaneInts parts[PARTS];
} SortKeys;

/* A shadow ray takes the farthest first: what is near its start is mostly the surface that it leaves. */
KERNEL_INLINE LaneInts keys_of(int part, Chord chord, Query query) {
    const LaneInts order = query == QUERY_ANY ? ~(LaneInts)chord.leave : (LaneInts)chord.enter;
    return (order & (INT32_MAX - (BVH_WIDTH - 1))) | (lanes_index() + part * LANE_COUNT) |
           ~(chord.enter <= chord.leave);
}

#if LANE_COUNT == 8

#define EXCHANGED(keys, partners, smaller_lanes)                                                                       \
    _mm256_blend_epi32(_mm256_max_epi32(keys, partners), _mm256_min_epi32(keys, partners), smaller_lanes)

/* Batcher's bitonic network, the largest first. */
KERNEL_INLINE __m256i sorted(__m256i keys) {
    keys = EXCHANGED(keys, _mm256_shuffle_epi32(keys, 0xB1), 0xAA);
    keys = EXCHANGED(keys, _mm256_shuffle_epi32(keys, 0x1B), 0xCC);
    keys = EXCHANGED(keys, _mm256_shuffle_epi32(keys, 0xB1), 0xAA);
    keys = EXCHANGED(keys, _mm256_permutevar8x32_epi32(keys, (__m256i)(7 - lanes_index())), 0xF0);
    keys = EXCHANGED(keys, _mm256_shuffle_epi32(keys, 0x4E), 0xCC);
    return EXCHANGED(keys, _mm256_shuffle_epi32(keys, 0xB1), 0xAA);
}

/* All eight are written. The missed ones come last, and so lie above the new top. */
KERNEL_INLINE size_t push(TraversalStack *stack, size_t top, SortKeys keys, const uint32_t places[BVH_WIDTH]) {
    const __m256i in_order = sorted((__m256i)keys.parts[0]);
    __m256i chosen;
    memcpy(&chosen, places, sizeof chosen);
    chosen = _mm256_permutevar8x32_epi32(chosen, in_order);
    memcpy(&stack->entries[top], &in_order, sizeof in_order);
    memcpy(&stack->places[top], &chosen, sizeof chosen);
    return top + BVH_WIDTH - (size_t)__builtin_popcount(lanes_bits(keys.parts[0]));
}

#else

KERNEL_INLINE size_t push(TraversalStack *stack, size_t top, SortKeys keys, const uint32_t places[BVH_WIDTH]) {
    const size_t base = top;
    int32_t each[BVH_WIDTH];
    memcpy(each, &keys, sizeof each);
    for (unsigned bits = lanes_bits(keys.parts[0] >= 0) | lanes_bits(keys.parts[1] >= 0) << LANE_COUNT; bits;
         bits &= bits - 1) {
        const int child = __builtin_ctz(bits);
        size_t slot = top++;
        for (; slot > base && stack->entries[slot - 1] < each[child]; slot--) {
            stack->entries[slot] = stack->entries[slot - 1];
            stack->places[slot] = stack->places[slot - 1];
        }
        stack->entries[slot] = each[child];
        stack->places[slot] = places[child];
    }
    return top;
}

#endif

/* A ray, laid out for the box test. */
typedef struct BoxTestRay {
    float front_scales[3], front_offsets[3], back_scales[3], back_offsets[3];
    uint32_t fronts[3]; /* where in a node the planes are that face it, in floats */
    float t_max;
} BoxTestRay;

KERNEL_INLINE BoxTestRay probe_of(const RayStream *stream, size_t ray) {
    BoxTestRay box_ray;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float inverse = stream->inverse[axis][ray];
        const float to_low = stream->to_low[axis][ray];
        const float to_high = stream->to_high[axis][ray];
        box_ray.front_scales[axis] = inverse;
        box_ray.front_offsets[axis] = min_f(to_low, to_high);
        box_ray.back_scales[axis] = inverse * EXIT_SLACK;
        box_ray.back_offsets[axis] = max_f(to_low, to_high) * EXIT_SLACK;
        box_ray.fronts[axis] = (2 * axis + (inverse < 0)) * BVH_WIDTH;
    }
    box_ray.t_max = stream->hits->distance[ray] * EXIT_SLACK;
    return box_ray;
}

/* The same as probe_of, for a ray that is in no stream. */
KERNEL_INLINE BoxTestRay box_test_ray(Ray ray) {
    BoxTestRay box_ray = {.t_max = ray.t_max * EXIT_SLACK};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float step = vec3_axis(ray.direction, (int)axis);
        const float inverse = 1 / (fabsf(step) < 1e-20F ? 1e-20F : step);
        const float origin = vec3_axis(ray.origin, (int)axis);
        const float margin = fabsf(origin * inverse) * 0x1p-21F;
        box_ray.front_scales[axis] = inverse;
        box_ray.front_offsets[axis] = -origin * inverse - margin;
        box_ray.back_scales[axis] = inverse * EXIT_SLACK;
        box_ray.back_offsets[axis] = (margin - origin * inverse) * EXIT_SLACK;
        box_ray.fronts[axis] = (2 * axis + (inverse < 0)) * BVH_WIDTH;
    }
    return box_ray;
}

KERNEL_INLINE Chord chord_in_children(const float boxes[3][2][BVH_WIDTH], const BoxTestRay *ray, int part) {
    const float *planes = (const float *)boxes + part * LANE_COUNT;
    Chord slabs[3];
    for (int axis = 0; axis < 3; axis++)
        slabs[axis] = (Chord){lanes_madd(lanes_load(planes + ray->fronts[axis]), lanes_splat(ray->front_scales[axis]),
                                         lanes_splat(ray->front_offsets[axis])),
                              lanes_madd(lanes_load(planes + (ray->fronts[axis] ^ BVH_WIDTH)),
                                         lanes_splat(ray->back_scales[axis]), lanes_splat(ray->back_offsets[axis]))};
    return chord_overlap(chord_overlap(slabs[0], slabs[1]),
                         chord_overlap((Chord){lanes_splat(0), lanes_splat(ray->t_max)}, slabs[2]));
}

KERNEL_INLINE SortKeys keys_for_planes(const float boxes[3][2][BVH_WIDTH], const BoxTestRay *ray, Query query) {
    SortKeys keys;
    for (int part = 0; part < PARTS; part++)
        keys.parts[part] = keys_of(part, chord_in_children(boxes, ray, part), query);
    return keys;
}

KERNEL_INLINE SortKeys keys_for_ray(const BvhNode *node, const BoxTestRay *ray, Query query) {
    return keys_for_planes(node->planes, ray, query);
}

/* Where the child is entered, for a key of QUERY_NEAREST; never farther than that. */
KERNEL_INLINE float key_distance(int32_t key) {
    return float_of_bits((uint32_t)key & -(uint32_t)BVH_WIDTH);
}
