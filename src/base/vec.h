/* Points and directions. Space is right-handed with Y up. */
#pragma once

#include <stdbool.h>

#include "base/scalar.h"

typedef struct Vec2 {
    float x, y;
} Vec2;

typedef struct Vec3 {
    float x, y, z;
} Vec3;

static inline Vec3 vec3(float x, float y, float z) {
    return (Vec3){x, y, z};
}

static inline Vec3 vec3_splat(float value) {
    return vec3(value, value, value);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_scale(Vec3 v, float factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

/* The point reached from `from` after `count` steps. */
static inline Vec3 vec3_along(Vec3 from, Vec3 step, float count) {
    return vec3_add(from, vec3_scale(step, count));
}

static inline Vec3 vec3_lerp(Vec3 a, Vec3 b, float t) {
    return vec3_along(a, vec3_sub(b, a), t);
}

static inline float vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float vec3_length(Vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

/* The zero vector stays zero. */
static inline Vec3 vec3_normalize(Vec3 v) {
    const float length = vec3_length(v);
    return length > 0 ? vec3_scale(v, 1 / length) : v;
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}

static inline Vec3 vec3_abs(Vec3 v) {
    return vec3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

/* The largest absolute coordinate, which sets the size of rounding errors. */
static inline float vec3_max_abs(Vec3 v) {
    return max_f(fabsf(v.x), max_f(fabsf(v.y), fabsf(v.z)));
}

static inline float vec3_axis(Vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline int vec3_longest_axis(Vec3 v) {
    const Vec3 size = vec3_abs(v);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

static inline bool vec3_equal(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline Vec3 vec3_reflect(Vec3 direction, Vec3 normal) {
    return vec3_along(direction, normal, -2 * vec3_dot(direction, normal));
}

/* A unit vector at right angles to the unit vector `n`: +X where `n` is +Y or +Z. */
static inline Vec3 vec3_perpendicular(Vec3 n) {
    const Vec3 hint = fabsf(n.x) < 0.9F ? vec3(1, 0, 0) : vec3(0, 0, 1);
    return vec3_normalize(vec3_along(hint, n, -vec3_dot(hint, n)));
}
