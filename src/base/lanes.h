/* The kernels' vectors: all that differs between instruction sets. Arithmetic is C's operators. A file that defines
 * LANES_SPAN_A_NODE first gets no more lanes than a node has children. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/vec.h"

#if defined(KERNEL_USES_AVX512) && !defined(LANES_SPAN_A_NODE)
#include <immintrin.h>
#define LANE_COUNT 16
#define INTRINSIC(name) _mm512_##name##_ps
#elif defined(KERNEL_USES_AVX)
#include <immintrin.h>
#define LANE_COUNT 8
#define INTRINSIC(name) _mm256_##name##_ps
#elif defined(KERNEL_USES_SSE)
#include <smmintrin.h>
#define LANE_COUNT 4
#define INTRINSIC(name) _mm_##name##_ps
#elif defined(KERNEL_USES_NEON)
#include <arm_neon.h>
#define LANE_COUNT 4
#define INTRINSIC(name) v##name##q_f32
#else
#define LANE_COUNT 4
#endif

/* For code whose flags and vectors must not pass through memory. */
#define KERNEL_INLINE static inline __attribute__((always_inline))

typedef float Lanes __attribute__((vector_size(4 * LANE_COUNT)));
typedef int32_t LaneInts __attribute__((vector_size(4 * LANE_COUNT)));

typedef struct Lanes3 {
    Lanes x, y, z;
} Lanes3;

KERNEL_INLINE Lanes lanes_splat(float value) {
    return value - (Lanes){0};
}

KERNEL_INLINE Lanes lanes_load(const float *values) {
    Lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

KERNEL_INLINE void lanes_store(float *values_out, Lanes lanes) {
    memcpy(values_out, &lanes, sizeof lanes);
}

KERNEL_INLINE LaneInts lanes_index(void) {
    static const int32_t INDICES[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    LaneInts indices;
    memcpy(&indices, INDICES, sizeof indices);
    return indices;
}

/* A LaneMask says yes or no for each lane, and takes &, | and ~. The comparisons say no to NaN. */
#if LANE_COUNT == 16

typedef unsigned LaneMask;

KERNEL_INLINE LaneMask lanes_below(Lanes a, Lanes b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

KERNEL_INLINE LaneMask lanes_at_most(Lanes a, Lanes b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

KERNEL_INLINE LaneMask lanes_of_bits(unsigned bits) {
    return bits;
}

KERNEL_INLINE unsigned lanes_bits(LaneMask mask) {
    return mask & 0xFFFF;
}

KERNEL_INLINE Lanes lanes_select(LaneMask mask, Lanes yes, Lanes no) {
    return _mm512_mask_blend_ps((__mmask16)mask, no, yes);
}

#else

typedef LaneInts LaneMask;

KERNEL_INLINE LaneMask lanes_below(Lanes a, Lanes b) {
    return a < b;
}

KERNEL_INLINE LaneMask lanes_at_most(Lanes a, Lanes b) {
    return a <= b;
}

KERNEL_INLINE LaneMask lanes_of_bits(unsigned bits) {
    const LaneInts own = 1 << lanes_index();
    return (own & (int32_t)bits) == own;
}

KERNEL_INLINE unsigned lanes_bits(LaneMask mask) {
#if defined(KERNEL_USES_AVX) || defined(KERNEL_USES_SSE)
    return (unsigned)INTRINSIC(movemask)((Lanes)mask);
#elif defined(KERNEL_USES_NEON)
    return (unsigned)vaddvq_s32(mask & 1 << lanes_index());
#else
    const LaneInts bits = mask & 1 << lanes_index();
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

KERNEL_INLINE Lanes lanes_select(LaneMask mask, Lanes yes, Lanes no) {
#if defined(KERNEL_USES_AVX) || defined(KERNEL_USES_SSE)
    return INTRINSIC(blendv)(no, yes, (Lanes)mask);
#else
    return (Lanes)((mask & (LaneInts)yes) | (~mask & (LaneInts)no));
#endif
}

#endif

/* The first two keep a NaN of `b`. */
#ifdef INTRINSIC

KERNEL_INLINE Lanes lanes_min(Lanes a, Lanes b) {
    return INTRINSIC(min)(a, b);
}

KERNEL_INLINE Lanes lanes_max(Lanes a, Lanes b) {
    return INTRINSIC(max)(a, b);
}

KERNEL_INLINE Lanes lanes_sqrt(Lanes a) {
    return INTRINSIC(sqrt)(a);
}

#else

KERNEL_INLINE Lanes lanes_min(Lanes a, Lanes b) {
    return lanes_select(a < b, a, b);
}

KERNEL_INLINE Lanes lanes_max(Lanes a, Lanes b) {
    return lanes_select(a > b, a, b);
}

KERNEL_INLINE Lanes lanes_sqrt(Lanes a) {
    return (Lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

#endif

/* a * b + c. The build forbids the compiler to fuse on its own, which would break the triangle test. */
KERNEL_INLINE Lanes lanes_madd(Lanes a, Lanes b, Lanes c) {
#if defined(KERNEL_USES_AVX)
    return INTRINSIC(fmadd)(a, b, c);
#elif defined(KERNEL_USES_NEON)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

KERNEL_INLINE float lanes_least(Lanes a) {
#if LANE_COUNT == 16
    return _mm512_reduce_min_ps(a);
#elif LANE_COUNT == 8
    a = lanes_min(a, _mm256_permute2f128_ps(a, a, 1));
    a = lanes_min(a, _mm256_permute_ps(a, 0x4E));
    return lanes_min(a, _mm256_permute_ps(a, 0xB1))[0];
#else
    return min_f(min_f(a[0], a[1]), min_f(a[2], a[3]));
#endif
}

KERNEL_INLINE Lanes lanes_abs(Lanes a) {
    return (Lanes)((LaneInts)a & INT32_MAX);
}

KERNEL_INLINE LaneMask lanes_positive(Lanes a) {
    return lanes_below(lanes_splat(0), a);
}

/* Finite even for zero, and so is its product with any coordinate. */
KERNEL_INLINE Lanes lanes_reciprocal(Lanes a) {
    const Lanes least = lanes_splat(1e-20F);
    return 1 / lanes_select(lanes_below(lanes_abs(a), least), least, a);
}

KERNEL_INLINE Lanes3 lanes3_splat(Vec3 v) {
    return (Lanes3){lanes_splat(v.x), lanes_splat(v.y), lanes_splat(v.z)};
}

KERNEL_INLINE Lanes3 lanes3_sub(Lanes3 a, Lanes3 b) {
    return (Lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}

KERNEL_INLINE Lanes3 lanes3_scale(Lanes3 v, Lanes factor) {
    return (Lanes3){v.x * factor, v.y * factor, v.z * factor};
}

KERNEL_INLINE Lanes3 lanes3_along(Lanes3 from, Lanes3 step, Lanes count) {
    return (Lanes3){lanes_madd(step.x, count, from.x), lanes_madd(step.y, count, from.y),
                    lanes_madd(step.z, count, from.z)};
}

KERNEL_INLINE Lanes lanes3_dot(Lanes3 a, Lanes3 b) {
    return lanes_madd(a.x, b.x, lanes_madd(a.y, b.y, a.z * b.z));
}

KERNEL_INLINE Lanes3 lanes3_cross(Lanes3 a, Lanes3 b) {
    return (Lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
