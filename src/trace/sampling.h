/* Drawing directions, and weighing the ways that could have drawn one. */
#pragma once

#include "base/vec.h"

/* Two unit vectors at right angles to the unit `axis` (Duff et al., "Building an Orthonormal Basis, Revisited"). */
typedef struct Basis {
    Vec3 x, y, axis;
} Basis;

static inline Basis basis_about(Vec3 axis) {
    const float sign = copysignf(1, axis.z);
    const float a = -1 / (sign + axis.z);
    const float b = axis.x * axis.y * a;
    return (Basis){
        {1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x}, {b, sign + axis.y * axis.y * a, -axis.y}, axis};
}

static inline Vec3 basis_vector(const Basis *basis, Vec3 v) {
    return vec3_along(vec3_along(vec3_scale(basis->x, v.x), basis->y, v.y), basis->axis, v.z);
}

/* `across` from the axis and `along` it, turned by a share of a circle. */
static inline Vec3 vec3_about(Vec3 axis, float across, float along, float turn) {
    const Basis basis = basis_about(axis);
    return basis_vector(&basis, vec3(across * cosf(2 * PI * turn), across * sinf(2 * PI * turn), along));
}

/* Its pdf is the cosine over pi. */
static inline Vec3 sample_cosine_hemisphere(Vec3 normal, Vec2 at) {
    return vec3_about(normal, sqrtf(at.x), sqrtf(1 - at.x), at.y);
}

/* The share of a sample that goes to the way that drew it (Veach and Guibas's power heuristic, 1995). */
static inline float power_heuristic(float own, float other) {
    return own > 0 ? 1 / (1 + square(other / own)) : 0;
}
