/* Light on its way to a packet of points, before anything shadows it. A shadow ray starts at `origin`, which is a
 * little off the surface's `position`. */
#pragma once

#include "trace/kernel/emitters.h"

typedef struct LightPacket {
    Lanes3 direction;  /* toward the light */
    Lanes t_max;       /* of the shadow ray */
    Lanes3 irradiance; /* of a surface that faces it, over the chance of having picked it */
    Lanes pdf;         /* of that pick, for each steradian; 0 for a sun or a point */
    Lanes widening;    /* see bsdf_eval */
} LightPacket;

/* A highlight is never sharper than this makes it, or it would fall between rays and sparkle. */
#define LEAST_WIDENING 9e-4F

/* The share of its full intensity that a light sends against `to_light`. A spot fades as glTF's does. */
KERNEL_INLINE Lanes light_falloff(const Light *light, Lanes3 to_light) {
    if (light->kind != LIGHT_PANEL && light->kind != LIGHT_SPOT)
        return lanes_splat(1);
    const Lanes cosine = -lanes3_dot(lanes3_splat(light->direction), to_light);
    if (light->kind == LIGHT_PANEL)
        return lanes_abs(cosine);
    const float outer = cosf(light->outer_angle);
    return lanes_square(lanes_saturate((cosine - outer) * (1 / max_f(cosf(light->inner_angle) - outer, 1e-6F))));
}

KERNEL_INLINE LightPacket sample_light(const Light *light, Lanes3 origin, Lanes3 position) {
    const Lanes3 intensity = lanes3_from_rgb(light->color * PI);
    if (light->kind == LIGHT_SUN)
        return (LightPacket){lanes3_splat(vec3_scale(light->direction, -1)), lanes_splat(RAY_T_MAX), intensity,
                             lanes_splat(0), lanes_splat(light->spread / 4)};
    const Lanes3 offset = lanes3_sub(lanes3_splat(light->position), origin);
    const Lanes distance2 = lanes_at_least(lanes3_dot(offset, offset), 1e-24F);
    const Lanes inverse = lanes_rsqrt(distance2);
    const Lanes3 direction = lanes3_scale(offset, inverse);
    const Lanes3 true_offset = lanes3_sub(lanes3_splat(light->position), position);
    Lanes strength =
        light_falloff(light, direction) / lanes_at_least(lanes3_dot(true_offset, true_offset) + light->spread, 1e-12F);
    if (light->range > 0)
        strength *= lanes_saturate(1 - lanes_square(distance2 * (1 / square(light->range))));
    return (LightPacket){direction, distance2 * inverse * 0.9999F - light->radius, lanes3_scale(intensity, strength),
                         lanes_splat(0), light->spread / 4 * inverse * inverse};
}

/* All the lights under a node of the light tree as one, which gives a surface with that normal the same irradiance. */
#define sample_light_cluster WITH_SET(sample_light_cluster, KERNEL_SET)
LightPacket sample_light_cluster(const LightTree *tree, uint32_t node, const Lanes3 *position, const Lanes3 *normal,
                                 LaneMask mask);

KERNEL_INLINE LightPacket sample_emitter(const EmitterPacket *emitter, Lanes3 origin) {
    const Lanes3 offset = lanes3_sub(emitter->position, origin);
    const Lanes distance2 = lanes_at_least(lanes3_dot(offset, offset), 1e-24F);
    const Lanes inverse = lanes_rsqrt(distance2);
    const Lanes3 direction = lanes3_scale(offset, inverse);
    const Lanes facing = -lanes3_dot(emitter->normal, direction);
    const Lanes cosine = lanes_select(emitter->is_two_sided, lanes_abs(facing), facing);
    const LaneMask shines = lanes_over(cosine, 1e-6F) & lanes_positive(emitter->pdf);
    const Lanes inverse_cosine = 1 / cosine;
    const Lanes pdf = emitter->pdf * distance2 * inverse_cosine;
    return (LightPacket){direction, distance2 * inverse * 0.9999F - emitter->ray_epsilon * inverse_cosine,
                         lanes3_where(shines, lanes3_scale(emitter->radiance, 1 / pdf)), lanes_where(shines, pdf),
                         lanes_splat(0)};
}

/* Toward the sky's peaks, which it must have. `at` is in the unit square. */
#define sample_environment WITH_SET(sample_environment, KERNEL_SET)
LightPacket sample_environment(const TraceScene *world, Lanes2 at);

#define environment_pdf WITH_SET(environment_pdf, KERNEL_SET)
Lanes environment_pdf(const EnvironmentDistribution *peaks, const Lanes3 *direction);

/* The share of the light from a direction of that pdf that counts as a lamp's: photons and highlights carry it. */
KERNEL_INLINE Lanes environment_lamp_share(Lanes pdf) {
    return pdf * pdf / (pdf * pdf + 0.25F);
}
