/* Light at the boundary of a clear medium: Snell's law and Fresnel's equations, unpolarised. */
#pragma once

#include "trace/surface.h"

typedef struct Refraction {
    float reflectance; /* 1 where reflection is total */
    Vec3 direction;    /* of what gets through */
} Refraction;

/* `normal` faces the ray, and `ratio` is the index on its side over that on the other. */
static inline Refraction refraction_at(Vec3 direction, Vec3 normal, float ratio) {
    const float cos_in = clamp_f(-vec3_dot(direction, normal), 1e-6F, 1);
    const float sin2_out = ratio * ratio * (1 - cos_in * cos_in);
    if (sin2_out >= 1)
        return (Refraction){1, direction};
    const float cos_out = sqrtf(1 - sin2_out);
    const float s_wave = (ratio * cos_in - cos_out) / (ratio * cos_in + cos_out);
    const float p_wave = (cos_in - ratio * cos_out) / (cos_in + ratio * cos_out);
    return (Refraction){(s_wave * s_wave + p_wave * p_wave) / 2,
                        vec3_along(vec3_scale(direction, ratio), normal, ratio * cos_in - cos_out)};
}

/* A plane, a quad, a cloud or an open sheet has no inside. As glass it is a pane, with two faces and no bend. */
static inline bool is_pane(const Surface *surface) {
    const Instance *instance = surface->instance;
    return instance->mesh ? !instance->sheets || instance->sheets[surface->hit.triangle]
                          : surface->placed->shape == SHAPE_PLANE || surface->placed->shape == SHAPE_QUAD;
}

/* Sums the bounces between the two faces. */
static inline float pane_reflectance(Vec3 direction, Vec3 normal, float index) {
    const float one_face = refraction_at(direction, normal, 1 / index).reflectance;
    return 2 * one_face / (1 + one_face);
}
