/* Rough surfaces, by the GGX distribution (Walter et al., "Microfacet Models for Refraction", 2007). */
#pragma once

#include "trace/sampling.h"

/* Anything smoother is a perfect mirror. */
#define MIN_ROUGHNESS 0.04F

/* Smith's share of the facets that are not hidden from a direction at that cosine. */
static inline float smith_g1(float alpha, float cosine) {
    return cosine > 0 ? 2 * cosine / (cosine + sqrtf(lerp(cosine * cosine, 1, alpha * alpha))) : 0;
}

/* A facet that the eye sees (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023). */
static inline Vec3 ggx_sample_visible_normal(Vec3 normal, Vec3 to_eye, float alpha, Vec2 at) {
    const Basis basis = basis_about(normal);
    const Vec3 eye = vec3_normalize(vec3(alpha * vec3_dot(to_eye, basis.x), alpha * vec3_dot(to_eye, basis.y),
                                         max_f(vec3_dot(to_eye, normal), 1e-3F)));
    const float height = (1 - at.x) * (1 + eye.z) - eye.z;
    const float ring = sqrtf(saturate(1 - height * height));
    const Vec3 half = vec3_add(eye, vec3(ring * cosf(2 * PI * at.y), ring * sinf(2 * PI * at.y), height));
    return vec3_normalize(basis_vector(&basis, vec3(alpha * half.x, alpha * half.y, max_f(half.z, 1e-6F))));
}

/* Of the direction that such a facet mirrors the eye to, for each steradian. */
static inline float ggx_reflection_pdf(Vec3 normal, Vec3 to_eye, float alpha, Vec3 facet) {
    const float cosine = max_f(vec3_dot(normal, to_eye), 1e-3F);
    const Vec3 tilt = vec3_cross(normal, facet);
    const float distribution = alpha * alpha / (PI * square(lerp(alpha * alpha, 1, vec3_dot(tilt, tilt))));
    return distribution * smith_g1(alpha, cosine) / (4 * cosine);
}
