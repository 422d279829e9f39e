/* What all of the shading shares. It works on packets, which have a ray in each lane of a vector, and on waves, which
 * are the packets of one batch of the accelerator's. Lanes outside a packet's mask may hold anything, NaN included, so
 * they are left out by selecting and never by multiplying. This folder is compiled once for each instruction set. */
#pragma once

#include "base/kernel_set.h"
#include "base/lanes_memory.h"
#include "trace/trace_scene.h"

enum { WAVE_PACKETS = RAY_BATCH_SIZE / LANE_COUNT };

typedef struct RayPacket {
    Lanes3 origin, direction; /* the direction is of unit length */
} RayPacket;

/* As Hit. */
typedef struct HitPacket {
    LaneInts instance, element;
    Lanes distance, u, v;
} HitPacket;

/* The lanes outside `active` hit nothing. The batch ends with this packet. */
KERNEL_INLINE void batch_set_packet(RayBatch *batch, size_t packet, const RayPacket *rays, Lanes t_max,
                                    LaneMask active) {
    const size_t first = packet * LANE_COUNT;
    lanes_store(&batch->origin[0][first], rays->origin.x);
    lanes_store(&batch->origin[1][first], rays->origin.y);
    lanes_store(&batch->origin[2][first], rays->origin.z);
    lanes_store(&batch->direction[0][first], rays->direction.x);
    lanes_store(&batch->direction[1][first], rays->direction.y);
    lanes_store(&batch->direction[2][first], rays->direction.z);
    lanes_store(&batch->distance[first], lanes_select(active, t_max, lanes_splat(-1)));
    batch->count = first + LANE_COUNT;
}

KERNEL_INLINE HitPacket batch_hits(const RayBatch *batch, size_t packet) {
    const size_t first = packet * LANE_COUNT;
    HitPacket hits = {.distance = lanes_load(&batch->distance[first]),
                      .u = lanes_load(&batch->u[first]),
                      .v = lanes_load(&batch->v[first])};
    memcpy(&hits.instance, &batch->instance[first], sizeof hits.instance);
    memcpy(&hits.element, &batch->triangle[first], sizeof hits.element);
    return hits;
}

KERNEL_INLINE LaneMask hits_found(const HitPacket *hits) {
    return ~ints_equal(hits->instance, (int32_t)NO_INSTANCE);
}

/* The lanes of a packet that are in use, in a wave of `count` rays. */
KERNEL_INLINE LaneMask packet_lanes(size_t packet, size_t count) {
    return lanes_leading(count - packet * LANE_COUNT);
}

/* Lanes outside the mask copy its first lane, so that any lane can serve as an index. */
KERNEL_INLINE LaneInts ints_filled(LaneMask mask, LaneInts indices) {
    return ints_select(mask, indices, ints_splat(indices[lanes_first(mask)]));
}

/* Neither negative nor NaN, and small enough to add up. */
KERNEL_INLINE Lanes3 lanes3_bounded(Lanes3 radiance) {
    const Lanes3 positive = {lanes_where(lanes_positive(radiance.x), radiance.x),
                             lanes_where(lanes_positive(radiance.y), radiance.y),
                             lanes_where(lanes_positive(radiance.z), radiance.z)};
    return lanes3_min(positive, lanes3_grey(MAX_RADIANCE));
}

/* The index of the step of a rising table that holds `wanted`. The table's entries are `stride` floats apart from
 * `first` on, and there are `count` steps. */
KERNEL_INLINE LaneInts lanes_search(const float *table, LaneInts first, int32_t stride, size_t count, Lanes wanted) {
    LaneInts low = {0};
    for (int32_t left = (int32_t)count; left > 1; left -= left / 2) {
        const LaneInts middle = low + left / 2;
        low = ints_select(lanes_at_most(lanes_gather(table, first + middle * stride), wanted), middle, low);
    }
    return low;
}

/* IEC 61966-2-1, for codes from 0 to 255. The curve is a least-squares polynomial, good to a fifth of a code. */
KERNEL_INLINE Lanes lanes_from_srgb(LaneInts codes) {
    const Lanes x = lanes_from_ints(codes) * (1.0F / 255);
    const Lanes curve =
        0.0009812F + x * (0.0310927F + x * (0.5317192F + x * (0.6314156F + x * (-0.2642177F + x * 0.069009F))));
    return lanes_select(ints_under(codes, 11), x * (1 / 12.92F), curve);
}

/* One of the four bytes of each lane, counted in the order of memory. */
KERNEL_INLINE LaneInts ints_byte(LaneInts words, int index) {
    return words >> 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 - index : index) & 255;
}

/* From a Srgb8 in the first three bytes. */
KERNEL_INLINE Lanes3 lanes3_from_srgb(LaneInts words) {
    return (Lanes3){lanes_from_srgb(ints_byte(words, 0)), lanes_from_srgb(ints_byte(words, 1)),
                    lanes_from_srgb(ints_byte(words, 2))};
}
