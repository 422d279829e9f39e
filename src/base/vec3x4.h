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

static inline Vec3 vec3x4_lane(const Vec3x4 *v, size_t lane) {
    return vec3(v->x[lane], v->y[lane], v->z[lane]);
}

static inline void vec3x4_set_lane(Vec3x4 *v, size_t lane, Vec3 value) {
    v->x[lane] = value.x;
    v->y[lane] = value.y;
    v->z[lane] = value.z;
}

static inline Vec3x4 vec3x4_add(Vec3x4 a, Vec3x4 b) {
    return (Vec3x4){a.x + b.x, a.y + b.y, a.z + b.z};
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
