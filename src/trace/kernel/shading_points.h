/* Hits that wait to be lit, until the rest of their wave has been shaded. Then the whole wave meets one light at a
 * time, so that the accelerator gets shadow rays that go alike. */
#pragma once

#include "trace/kernel/bsdf.h"
#include "trace/kernel/lights.h"
#include "trace/kernel/shadows.h"

typedef struct ShadingPoints {
    LaneMask active; /* if no lane is, only `slot` and `radiance` are set */
    LaneInts slot;   /* among the sums that the radiance goes to */
    Lanes4 radiance; /* what the rays have gathered, times their weights; `w` is for the tracer's own use */
    Lanes3 weight;   /* the share of the light from here that reaches the eye */
    Lanes width;     /* of the rays' cones */
    Lanes3 position, shadow_origin;
    Lanes3 far_origin; /* of shadow rays toward lights that shine through rough glass */
    Bsdf bsdf;
} ShadingPoints;

/* Normals that were smoothed across a sharp edge lean far from the surface, and would make a thin wall of glass reflect
 * totally where it does not. There the true normal is taken. */
KERNEL_INLINE void avoid_false_reflection(const SurfacePacket *surfaces, Bsdf *bsdf) {
    const LaneMask leans = bsdf->glass.is_leaving & lanes_under(lanes3_dot(bsdf->normal, surfaces->normal), 0.97F);
    if (!lanes_any(leans))
        return;
    const Lanes critical2 = 1 - 1 / lanes_square(bsdf->glass.eta); /* the square of that angle's cosine */
    const LaneMask is_false = leans & lanes_below(lanes_square(lanes3_dot(bsdf->normal, bsdf->to_eye)), critical2) &
                              lanes_below(critical2, lanes_square(lanes3_dot(surfaces->normal, bsdf->to_eye)));
    lanes3_set(&bsdf->normal, is_false, surfaces->normal);
    bsdf->base.normal = bsdf->normal;
}

KERNEL_INLINE void shading_points_init(ShadingPoints *points, const TraceScene *world, const SurfacePacket *surfaces,
                                       const MaterialPacket *materials, LaneMask in_glass) {
    const LaneMask is_leaving = surfaces_leave_glass(surfaces, in_glass);
    points->active = surfaces->active;
    points->position = surfaces->position;
    points->shadow_origin = surfaces->shadow_origin;
    points->far_origin = surfaces_exit(surfaces, lanes_splat(-1));
    if (materials->features & FEATURE_ABSORPTION)
        points->weight =
            lanes3_mul(points->weight, materials_transmittance(materials, surfaces->hits.distance, is_leaving));
    bsdf_init(world->albedos, materials, lanes3_negate(surfaces->direction), is_leaving, &points->bsdf);
    if (materials->features & FEATURE_GLASS)
        avoid_false_reflection(surfaces, &points->bsdf);
}

/* The lanes where a sun or a point adds any light. */
KERNEL_INLINE LaneMask shading_points_take_lights(const ShadingPoints *points) {
    const Bsdf *bsdf = &points->bsdf;
    LaneMask mask = lanes3_nonzero(bsdf->matte_albedo) | lanes_positive(bsdf_roughness(bsdf));
    if (bsdf->features & FEATURE_LAYERS)
        mask |= lanes_positive(bsdf->layers.clearcoat.roughness);
    if (bsdf->features & FEATURE_HIGHLIGHT)
        mask |= lanes3_nonzero(bsdf->highlight.color);
    return mask & points->active;
}

/* Puts in the wave the shadow rays of the lanes where `reflected`, the light's share that goes to the eye, makes the
 * light brighter than `least`. */
KERNEL_INLINE void shadow_wave_set(ShadowWave *wave, size_t index, const ShadingPoints *points,
                                   const LightPacket *light, Lanes3 reflected, float least, LaneMask has_caustics) {
    const Lanes3 brought = lanes3_mul(lanes3_mul(reflected, light->irradiance), points->weight);
    wave->active[index] = points->active & lanes_over(lanes3_largest(brought), least);
    if (!lanes_any(wave->active[index]))
        return;
    ShadowPacket *packet = &wave->packets[index];
    *packet =
        (ShadowPacket){{points->shadow_origin, light->direction}, light->t_max, brought, points->width, points->slot,
                       ints_either(has_caustics, 1, 0),           ints_splat(0)};
    if (!(points->bsdf.features & FEATURE_GLASS))
        return;
    const LaneMask is_behind = lanes_under(lanes3_dot(points->bsdf.normal, light->direction), 0);
    lanes3_set(&packet->rays.origin, is_behind, points->far_origin);
    packet->t_max -= lanes3_dot(lanes3_sub(packet->rays.origin, points->shadow_origin), light->direction);
}

/* After shadows_cast. */
KERNEL_INLINE void shadow_wave_collect(const ShadowWave *wave, size_t index, ShadingPoints *points) {
    if (lanes_any(wave->active[index]))
        lanes3_accumulate(&points->radiance.xyz, wave->active[index], wave->packets[index].light);
}
