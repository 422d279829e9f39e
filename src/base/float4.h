/* Four floats in one register, by the vector extension that GCC and Clang offer on every target. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/scalar.h"

typedef float Float4 __attribute__((vector_size(16)));
typedef int32_t Int4 __attribute__((vector_size(16)));

static inline Float4 float4_splat(float value) {
    return (Float4){value, value, value, value};
}

/* `mask` is the result of a comparison. */
static inline Float4 float4_select(Int4 mask, Float4 yes, Float4 no) {
    return (Float4)((mask & (Int4)yes) | (~mask & (Int4)no));
}

static inline Float4 float4_min(Float4 a, Float4 b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return float4_select(a < b, a, b);
#endif
}

static inline Float4 float4_max(Float4 a, Float4 b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return float4_select(a > b, a, b);
#endif
}

static inline Float4 float4_sqrt(Float4 v) {
#ifdef __SSE__
    return __builtin_ia32_sqrtps(v);
#else
    return (Float4){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
#endif
}

static inline Float4 float4_abs(Float4 v) {
    return (Float4)((Int4)v & INT32_MAX);
}

static inline Float4 float4_lerp(Float4 a, Float4 b, float t) {
    return a + (b - a) * t;
}

static inline Float4 float4_saturate(Float4 v) {
    return float4_min(float4_max(v, float4_splat(0)), float4_splat(1));
}

/* Names ending in 3 leave the fourth lane out. */
static inline float float4_sum3(Float4 v) {
    return v[0] + v[1] + v[2];
}

static inline float float4_dot3(Float4 a, Float4 b) {
    return float4_sum3(a * b);
}

static inline float float4_max3(Float4 v) {
    return max_f(v[0], max_f(v[1], v[2]));
}

static inline void float4_transpose(Float4 rows[4]) {
    const Float4 a = {rows[0][0], rows[1][0], rows[0][1], rows[1][1]};
    const Float4 b = {rows[2][0], rows[3][0], rows[2][1], rows[3][1]};
    const Float4 c = {rows[0][2], rows[1][2], rows[0][3], rows[1][3]};
    const Float4 d = {rows[2][2], rows[3][2], rows[2][3], rows[3][3]};
    rows[0] = (Float4){a[0], a[1], b[0], b[1]};
    rows[1] = (Float4){a[2], a[3], b[2], b[3]};
    rows[2] = (Float4){c[0], c[1], d[0], d[1]};
    rows[3] = (Float4){c[2], c[3], d[2], d[3]};
}
