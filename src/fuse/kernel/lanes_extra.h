/* Helpers for vectors of numbers. */
#pragma once

#include "base/lanes.h"

typedef struct Lanes2 {
    Lanes x, y;
} Lanes2;

KERNEL_INLINE bool lanes_any(LaneMask mask) {
    return lanes_bits(mask) != 0;
}

KERNEL_INLINE LaneMask lanes_over(Lanes a, float limit) {
    return lanes_below(lanes_splat(limit), a);
}

KERNEL_INLINE LaneMask lanes_under(Lanes a, float limit) {
    return lanes_below(a, lanes_splat(limit));
}

KERNEL_INLINE Lanes lanes_where(LaneMask mask, Lanes a) {
    return lanes_select(mask, a, lanes_splat(0));
}

KERNEL_INLINE LaneInts ints_splat(int32_t value) {
    return value + (LaneInts){0};
}

KERNEL_INLINE Lanes lanes_from_ints(LaneInts a) {
    return __builtin_convertvector(a, Lanes);
}

KERNEL_INLINE LaneInts ints_from_lanes(Lanes a) {
    return __builtin_convertvector(a, LaneInts);
}

KERNEL_INLINE Lanes lanes_at_least(Lanes a, float low) {
    return lanes_max(a, lanes_splat(low));
}

KERNEL_INLINE LaneInts ints_gather(const void *array, LaneInts indices) {
#if LANE_COUNT == 16
    return (LaneInts)_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), 0xFFFF, (__m512i)indices, array, 4);
#elif LANE_COUNT == 8
    return (LaneInts)_mm256_i32gather_epi32(array, (__m256i)indices, 4);
#else
    int32_t values[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++)
        memcpy(&values[lane], (const char *)array + 4 * (size_t)indices[lane], 4);
    return (LaneInts){values[0], values[1], values[2], values[3]};
#endif
}

KERNEL_INLINE Lanes lanes_gather(const float *array, LaneInts indices) {
    return (Lanes)ints_gather(array, indices);
}
