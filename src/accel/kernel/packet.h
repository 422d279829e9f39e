/* A batch's rays as packets, with a ray in each lane. */
#pragma once

#include "accel/kernel/intersect.h"
#include "accel/kernel/ray_stream.h"

enum {
    PACKET = (1 << LANE_COUNT) - 1, /* its rays, as bits */
    MAX_SINGLE_RAYS = 3,            /* rays, that are better taken one by one */
};

KERNEL_INLINE int count_of(RaySet rays) {
    return __builtin_popcountll(rays);
}

/* Takes the first packet that has any rays out of the set. Returns where it starts, and its rays in `bits_out`. */
KERNEL_INLINE size_t take_packet(RaySet *rays, unsigned *bits_out) {
    const size_t first = (size_t)__builtin_ctzll(*rays) / LANE_COUNT * LANE_COUNT;
    *bits_out = (unsigned)(*rays >> first) & PACKET;
    *rays &= ~((RaySet)PACKET << first);
    return first;
}

KERNEL_INLINE Lanes3 load_vectors(const RayVectors vectors, size_t first) {
    return (Lanes3){lanes_load(&vectors[0][first]), lanes_load(&vectors[1][first]), lanes_load(&vectors[2][first])};
}

KERNEL_INLINE void store_vectors(RayVectors vectors, size_t first, Lanes3 v) {
    lanes_store(&vectors[0][first], v.x);
    lanes_store(&vectors[1][first], v.y);
    lanes_store(&vectors[2][first], v.z);
}

/* `side` is 0 for the low corner of its box, and 1 for the high one. */
KERNEL_INLINE Lanes3 child_corner(const BvhNode *node, uint32_t child, int side) {
    return lanes3_splat(vec3(node->planes[0][side][child], node->planes[1][side][child], node->planes[2][side][child]));
}

KERNEL_INLINE void store_ints(uint32_t *values_out, LaneInts values) {
    memcpy(values_out, &values, sizeof values);
}

KERNEL_INLINE void store_where(LaneMask mask, float *values, Lanes lanes) {
    lanes_store(values, lanes_select(mask, lanes, lanes_load(values)));
}

KERNEL_INLINE void store_id_where(LaneMask mask, uint32_t *ids, uint32_t id) {
    Lanes lanes;
    memcpy(&lanes, ids, sizeof lanes);
    lanes = lanes_select(mask, (Lanes)((LaneInts){0} + (int32_t)id), lanes);
    memcpy(ids, &lanes, sizeof lanes);
}

KERNEL_INLINE void record_hits(const RayStream *stream, size_t first, LaneMask hit, Lanes distance, uint32_t instance) {
    store_where(hit, &stream->hits->distance[first], stream->query == QUERY_ANY ? lanes_splat(-1) : distance);
    store_id_where(hit, &stream->hits->instance[first], instance);
}

/* Returns the rays that are finite: x * 0 is zero for those alone. */
KERNEL_INLINE unsigned load_packet(RayStream *stream, size_t first, Lanes3 origin, Lanes3 direction) {
    store_vectors(stream->origin, first, origin);
    store_vectors(stream->direction, first, direction);
    return lanes_bits(lanes_at_most(lanes3_dot(origin, direction) * 0, lanes_splat(0)));
}

KERNEL_INLINE void find_slabs(RayStream *stream, RaySet rays) {
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        for (int axis = 0; axis < 3; axis++) {
            const Lanes origin = lanes_load(&stream->origin[axis][first]);
            const Lanes inverse = lanes_reciprocal(lanes_load(&stream->direction[axis][first]));
            const Lanes margin = lanes_abs(origin) * 0x1p-21F;
            lanes_store(&stream->inverse[axis][first], inverse);
            lanes_store(&stream->to_low[axis][first], (-margin - origin) * inverse);
            lanes_store(&stream->to_high[axis][first], (margin - origin) * inverse);
        }
    }
}
