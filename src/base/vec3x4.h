/* Four points or directions, one in each lane. */
#pragma once

#include "base/float4.h"
#include "base/vec.h"

typedef struct Vec3x4 {
    Float4 x, y, z;
} Vec3x4;

static inline Vec3x4 vec3x4_splat(Vec3 v) {
    return (Vec3x4){float4_splat(v.x), float4_splat(v.y), float4_splat(v.z)};
}

static inline Vec3x4 vec3x4_sub(Vec3x4 a, Vec3x4 b) {
    return (Vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3x4 vec3x4_scale(Vec3x4 v, Float4 factors) {
    return (Vec3x4){v.x * factors, v.y * factors, v.z * factors};
}

static inline Float4 vec3x4_dot(Vec3x4 a, Vec3x4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
