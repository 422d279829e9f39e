/* Light on its way to a point, before anything shadows it. */
#pragma once

#include "base/vec3x4.h"
#include "trace/emitters.h"

typedef struct Arrival {
    Ray ray;       /* the shadow ray */
    Rgb light;     /* what a white surface that faces it shows, over the chance of having picked it */
    float density; /* of that pick, for each steradian; 0 for a sun or a point */
} Arrival;

/* A light from four points. */
typedef struct Approach {
    Vec3x4 direction;
    Float4 reach;
    Float4 strength; /* a multiple of the light's colour */
} Approach;

/* A shadow ray starts at `origin`, which is a little off the surface's `position`. */
static inline Approach approach_to(const Light *light, Vec3x4 origin, Vec3x4 position) {
    if (light->kind == LIGHT_SUN)
        return (Approach){vec3x4_splat(vec3_scale(light->direction, -1)), float4_splat(RAY_ENDLESS), float4_splat(1)};
    const Float4 least = float4_splat(1e-12F);
    const Vec3x4 offset = vec3x4_sub(vec3x4_splat(light->position), origin);
    const Float4 distance = float4_max(float4_sqrt(vec3x4_dot(offset, offset)), least);
    const Vec3x4 direction = vec3x4_scale(offset, 1 / distance);
    const Vec3x4 true_offset = vec3x4_sub(vec3x4_splat(light->position), position);
    const Float4 slant = light->kind == LIGHT_PANEL ? float4_abs(vec3x4_dot(vec3x4_splat(light->direction), direction))
                                                    : float4_splat(1);
    return (Approach){direction, distance * 0.9999F - light->radius,
                      slant / float4_max(vec3x4_dot(true_offset, true_offset) + light->spread, least)};
}

static inline Arrival arrival_from_light(const Light *light, Vec3 origin, Vec3 position) {
    const Approach approach = approach_to(light, vec3x4_splat(origin), vec3x4_splat(position));
    return (Arrival){
        {origin, vec3x4_lane(&approach.direction, 0), approach.reach[0]}, light->color * approach.strength[0], 0};
}

static inline Arrival arrival_from_glow(const Glow *glow, Vec3 origin) {
    const Vec3 offset = vec3_sub(glow->position, origin);
    const float distance = max_f(vec3_length(offset), 1e-12F);
    const Vec3 direction = vec3_scale(offset, 1 / distance);
    const float facing = -vec3_dot(glow->normal, direction);
    const float cosine = glow->sides == 2 ? fabsf(facing) : facing;
    if (!(cosine > 1e-6F && glow->density > 0))
        return (Arrival){{origin, direction, 0}, rgb_grey(0), 0};
    const float density = glow->density * distance * distance / cosine;
    return (Arrival){
        {origin, direction, distance * 0.9999F - glow->clearance / cosine}, glow->radiance / (PI * density), density};
}

static inline Arrival arrival_from_sky(const Stage *stage, Vec2 at, Vec3 origin) {
    const SkyPick pick = sky_peaks_pick(&stage->sky_peaks, at);
    const Rgb radiance = sky_radiance(&stage->scene->sky, stage->noise, pick.direction, 0);
    return (Arrival){{origin, pick.direction, RAY_ENDLESS},
                     pick.density > 0 ? radiance / (PI * pick.density) : rgb_grey(0),
                     pick.density};
}
