/* The kernel's vectors: all that differs between instruction sets. Arithmetic and comparisons are C's operators.
 * AVX-512 keeps to 256 bits, the width of a node, and gains its 32 registers and its masks. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/vec.h"

#if defined(KERNEL_USES_AVX)
#include <immintrin.h>
#define LANE_COUNT 8
#define INTRINSIC(name) _mm256_##name##_ps
#elif defined(KERNEL_USES_SSE)
#include <smmintrin.h>
#define LANE_COUNT 4
#define INTRINSIC(name) _mm_##name##_ps
#else
#define LANE_COUNT 4
#endif

/* For code whose flags and vectors must not pass through memory. */
#define KERNEL_INLINE static inline __attribute__((always_inline))

typedef float Lanes __attribute__((vector_size(4 * LANE_COUNT)));
typedef int32_t LaneInts __attribute__((vector_size(4 * LANE_COUNT)));
typedef LaneInts LaneMask; /* all ones or all zeros in each lane, as comparisons give */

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

KERNEL_INLINE LaneInts lanes_index(void) {
    static const int32_t INDICES[] = {0, 1, 2, 3, 4, 5, 6, 7};
    LaneInts indices;
    memcpy(&indices, INDICES, sizeof indices);
    return indices;
}

#ifdef INTRINSIC

KERNEL_INLINE Lanes lanes_select(LaneMask mask, Lanes yes, Lanes no) {
    return INTRINSIC(blendv)(no, yes, (Lanes)mask);
}

KERNEL_INLINE Lanes lanes_min(Lanes a, Lanes b) {
    return INTRINSIC(min)(a, b);
}

KERNEL_INLINE Lanes lanes_max(Lanes a, Lanes b) {
    return INTRINSIC(max)(a, b);
}

KERNEL_INLINE Lanes lanes_sqrt(Lanes a) {
    return INTRINSIC(sqrt)(a);
}

KERNEL_INLINE unsigned lanes_bits(LaneMask mask) {
    return (unsigned)INTRINSIC(movemask)((Lanes)mask);
}

#else

KERNEL_INLINE Lanes lanes_select(LaneMask mask, Lanes yes, Lanes no) {
    return (Lanes)((mask & (LaneInts)yes) | (~mask & (LaneInts)no));
}

KERNEL_INLINE Lanes lanes_min(Lanes a, Lanes b) {
    return lanes_select(a < b, a, b);
}

KERNEL_INLINE Lanes lanes_max(Lanes a, Lanes b) {
    return lanes_select(a > b, a, b);
}

KERNEL_INLINE Lanes lanes_sqrt(Lanes a) {
    return (Lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

KERNEL_INLINE unsigned lanes_bits(LaneMask mask) {
    const LaneInts bits = mask & (LaneInts){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

#endif

/* a * b + c. The build forbids the compiler to fuse on its own, which would break the triangle test. */
KERNEL_INLINE Lanes lanes_madd(Lanes a, Lanes b, Lanes c) {
#ifdef KERNEL_USES_AVX
    return INTRINSIC(fmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

KERNEL_INLINE Lanes lanes_abs(Lanes a) {
    return (Lanes)((LaneInts)a & INT32_MAX);
}

/* Finite even for zero, so that no product with it is NaN. */
KERNEL_INLINE Lanes lanes_reciprocal(Lanes a) {
    return 1 / lanes_select(lanes_abs(a) < 1e-25F, lanes_splat(1e-25F), a);
}

KERNEL_INLINE float lanes_least(Lanes a) {
#ifdef KERNEL_USES_AVX
    a = lanes_min(a, _mm256_permute2f128_ps(a, a, 1));
    a = lanes_min(a, _mm256_permute_ps(a, 0x4E));
    return lanes_min(a, _mm256_permute_ps(a, 0xB1))[0];
#else
    return min_f(min_f(a[0], a[1]), min_f(a[2], a[3]));
#endif
}

KERNEL_INLINE Lanes3 lanes3_splat(Vec3 v) {
    return (Lanes3){lanes_splat(v.x), lanes_splat(v.y), lanes_splat(v.z)};
}

/* One lane's vector, in every lane. */
KERNEL_INLINE Lanes3 lanes3_spread(const Lanes3 *v, int lane) {
    return lanes3_splat(vec3(v->x[lane], v->y[lane], v->z[lane]));
}

KERNEL_INLINE Lanes3 lanes3_sub(Lanes3 a, Lanes3 b) {
    return (Lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}

KERNEL_INLINE Lanes3 lanes3_mul(Lanes3 a, Lanes3 b) {
    return (Lanes3){a.x * b.x, a.y * b.y, a.z * b.z};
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

KERNEL_INLINE Lanes3 lanes3_reciprocal(Lanes3 v) {
    return (Lanes3){lanes_reciprocal(v.x), lanes_reciprocal(v.y), lanes_reciprocal(v.z)};
}
