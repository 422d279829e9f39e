/* Arithmetic on vectors of numbers, beyond what lanes.h has. */
#pragma once

#include "base/lanes.h"

typedef uint32_t LaneUints __attribute__((vector_size(4 * LANE_COUNT)));

typedef struct Lanes2 {
    Lanes x, y;
} Lanes2;

KERNEL_INLINE LaneMask lanes_none(void) {
    return lanes_of_bits(0);
}

/* The first `count` lanes, or all of them. */
KERNEL_INLINE LaneMask lanes_leading(size_t count) {
    return lanes_of_bits((1U << min_size(count, LANE_COUNT)) - 1);
}

KERNEL_INLINE LaneMask lanes_all_if(bool condition) {
    return lanes_leading(condition ? LANE_COUNT : 0);
}

KERNEL_INLINE bool lanes_any(LaneMask mask) {
    return lanes_bits(mask) != 0;
}

/* The index of the first lane of a mask that has any. */
KERNEL_INLINE int lanes_first(LaneMask mask) {
    return __builtin_ctz(lanes_bits(mask));
}

KERNEL_INLINE LaneMask lanes_over(Lanes a, float limit) {
    return lanes_below(lanes_splat(limit), a);
}

KERNEL_INLINE LaneMask lanes_under(Lanes a, float limit) {
    return lanes_below(a, lanes_splat(limit));
}

/* Zero outside the mask, even where `a` is NaN. */
KERNEL_INLINE Lanes lanes_where(LaneMask mask, Lanes a) {
    return lanes_select(mask, a, lanes_splat(0));
}

KERNEL_INLINE Lanes lanes_either(LaneMask mask, float yes, float no) {
    return lanes_select(mask, lanes_splat(yes), lanes_splat(no));
}

KERNEL_INLINE LaneInts ints_splat(int32_t value) {
    return value + (LaneInts){0};
}

KERNEL_INLINE LaneInts ints_select(LaneMask mask, LaneInts yes, LaneInts no) {
    return (LaneInts)lanes_select(mask, (Lanes)yes, (Lanes)no);
}

KERNEL_INLINE LaneInts ints_either(LaneMask mask, int32_t yes, int32_t no) {
    return ints_select(mask, ints_splat(yes), ints_splat(no));
}

KERNEL_INLINE LaneMask ints_equal(LaneInts a, int32_t b) {
#if LANE_COUNT == 16
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)ints_splat(b));
#else
    return a == b;
#endif
}

KERNEL_INLINE LaneMask ints_below(LaneInts a, LaneInts b) {
#if LANE_COUNT == 16
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
#else
    return a < b;
#endif
}

KERNEL_INLINE LaneMask ints_under(LaneInts a, int32_t limit) {
    return ints_below(a, ints_splat(limit));
}

KERNEL_INLINE LaneMask ints_have(LaneInts flags, int32_t wanted) {
    return ~ints_equal(flags & wanted, 0);
}

KERNEL_INLINE LaneInts ints_clamp(LaneInts a, int32_t low, LaneInts high) {
    return ints_select(ints_under(a, low), ints_splat(low), ints_select(ints_below(high, a), high, a));
}

/* Takes out of `left` the lanes whose key is that of its first lane, and returns them. A loop over this visits each
 * distinct key once. */
KERNEL_INLINE LaneMask lanes_take_alike(LaneMask *left, LaneInts keys, int32_t *key_out) {
    *key_out = keys[lanes_first(*left)];
    const LaneMask alike = *left & ints_equal(keys, *key_out);
    *left &= ~alike;
    return alike;
}

KERNEL_INLINE Lanes lanes_from_ints(LaneInts a) {
    return __builtin_convertvector(a, Lanes);
}

/* Toward zero. What does not fit gives some number. */
KERNEL_INLINE LaneInts ints_from_lanes(Lanes a) {
    return __builtin_convertvector(a, LaneInts);
}

KERNEL_INLINE Lanes lanes_floor(Lanes a) {
#if defined(KERNEL_USES_AVX) || defined(KERNEL_USES_SSE)
    return INTRINSIC(floor)(a);
#elif defined(KERNEL_USES_NEON)
    return vrndmq_f32(a);
#else
    const Lanes whole = lanes_from_ints(ints_from_lanes(a));
    return lanes_select(lanes_under(lanes_abs(a), 0x1p23F), whole + lanes_from_ints(a < whole), a);
#endif
}

KERNEL_INLINE Lanes lanes_at_least(Lanes a, float low) {
    return lanes_max(a, lanes_splat(low));
}

KERNEL_INLINE Lanes lanes_clamp(Lanes a, float low, float high) {
    return lanes_min(lanes_at_least(a, low), lanes_splat(high));
}

KERNEL_INLINE Lanes lanes_saturate(Lanes a) {
    return lanes_clamp(a, 0, 1);
}

KERNEL_INLINE Lanes lanes_lerp(Lanes a, Lanes b, Lanes t) {
    return a + (b - a) * t;
}

KERNEL_INLINE Lanes lanes_square(Lanes a) {
    return a * a;
}

KERNEL_INLINE Lanes lanes_smoothstep(float from, float to, Lanes a) {
    const Lanes t = lanes_saturate((a - from) * (1 / (to - from)));
    return t * t * (3 - 2 * t);
}

/* `a`, negated where `sign` is negative. */
KERNEL_INLINE Lanes lanes_times_sign(Lanes a, Lanes sign) {
    return (Lanes)((LaneInts)a ^ ((LaneInts)sign & INT32_MIN));
}

KERNEL_INLINE Lanes lanes_sign(Lanes a) {
    return lanes_times_sign(lanes_splat(1), a);
}

/* 1 / sqrt(a) of a positive number, to within a few units in the last place. */
KERNEL_INLINE Lanes lanes_rsqrt(Lanes a) {
#if LANE_COUNT == 16
    const Lanes guess = _mm512_rsqrt14_ps(a);
    return guess + (0.5F * guess) * (1 - a * guess * guess);
#else
    return 1 / lanes_sqrt(a);
#endif
}

/* Good to 1 part in 10^6. It is 0 below 2^-40, so that products of it stay clear of the slow subnormal numbers. */
KERNEL_INLINE Lanes lanes_exp2(Lanes a) {
    const Lanes bounded = lanes_clamp(a, -40, 120);
    const Lanes whole = lanes_floor(bounded + 0.5F);
    const Lanes x = (bounded - whole) * 0.69314718F;
    const Lanes series =
        1 + x * (1 + x * (0.5F + x * (1 / 6.0F + x * (1 / 24.0F + x * (1 / 120.0F + x * (1 / 720.0F))))));
    return lanes_where(lanes_over(a, -40), series * (Lanes)(((LaneUints)ints_from_lanes(whole) + 127) << 23));
}

KERNEL_INLINE Lanes lanes_exp(Lanes a) {
    return lanes_exp2(a * 1.44269504F);
}

/* Of a positive number, by the series of atanh. */
KERNEL_INLINE Lanes lanes_log2(Lanes a) {
    const LaneInts octave = (LaneInts)((LaneUints)a - 0x3F3504F3) >> 23; /* leaves a factor within a root of 2 of 1 */
    const Lanes factor = (Lanes)((LaneUints)a - ((LaneUints)octave << 23));
    const Lanes t = (factor - 1) / (factor + 1);
    return lanes_from_ints(octave) + t * (2.8853901F + t * t * (0.9614706F + t * t * 0.5989786F));
}

/* For a positive exponent. */
KERNEL_INLINE Lanes lanes_pow(Lanes base, Lanes exponent) {
    return lanes_where(lanes_positive(base), lanes_exp2(lanes_log2(base) * exponent));
}

/* The sine of that many whole turns, by Taylor's series on a quarter turn. */
KERNEL_INLINE Lanes lanes_sin_turns(Lanes turns) {
    const Lanes rest = turns - lanes_floor(turns + 0.5F);
    const Lanes x = lanes_times_sign(0.25F - lanes_abs(0.25F - lanes_abs(rest)), rest) * (2 * PI);
    const Lanes x2 = x * x;
    const Lanes tail = 1 / 5040.0F - x2 * (1 / 362880.0F - x2 * (1 / 39916800.0F));
    return x - x * x2 * (1 / 6.0F - x2 * (1 / 120.0F - x2 * tail));
}

/* The point of a circle about the origin after that many turns. */
KERNEL_INLINE Lanes2 lanes_on_circle(Lanes radius, Lanes turns) {
    return (Lanes2){radius * lanes_sin_turns(turns + 0.25F), radius * lanes_sin_turns(turns)};
}

/* Abramowitz and Stegun's formula 4.4.49, on an eighth of a turn. */
KERNEL_INLINE Lanes lanes_atan2(Lanes y, Lanes x) {
    const Lanes across = lanes_abs(x);
    const Lanes up = lanes_abs(y);
    const Lanes t = lanes_min(across, up) / lanes_at_least(lanes_max(across, up), 1e-30F);
    const Lanes t2 = t * t;
    const Lanes tail =
        0.1065626393F + t2 * (-0.07528964F + t2 * (0.0429096138F + t2 * (-0.0161657367F + t2 * 0.0028662257F)));
    Lanes angle = t + t * t2 * (-0.3333314528F + t2 * (0.1999355085F + t2 * (-0.1420889944F + t2 * tail)));
    angle = lanes_select(lanes_below(across, up), PI / 2 - angle, angle);
    return lanes_times_sign(lanes_select(lanes_under(x, 0), PI - angle, angle), y);
}

/* As hash_mix. */
KERNEL_INLINE LaneUints lanes_hash(LaneUints x) {
    x = (x ^ (x >> 16)) * 0x85EBCA6BU;
    x = (x ^ (x >> 13)) * 0xC2B2AE35U;
    return x ^ (x >> 16);
}

/* In [0, 1). */
KERNEL_INLINE Lanes lanes_unit_from_bits(LaneUints bits) {
    return lanes_from_ints((LaneInts)(bits >> 8)) * 0x1p-24F;
}
