/* Light on its way to a point, before anything shadows it. */
#pragma once

#include "trace/emitters.h"

typedef struct Arrival {
    Ray ray;       /* the shadow ray */
    Rgb light;     /* what a white surface that faces it shows, over the chance of having picked it */
    float density; /* of that pick, for each steradian; 0 for a sun or a point */
} Arrival;

/* A shadow ray starts at `origin`, which is a little off the surface's `position`. */
static inline Arrival arrival_from_light(const Light *light, Vec3 origin, Vec3 position) {
    if (light->kind == LIGHT_SUN)
        return (Arrival){{origin, vec3_scale(light->direction, -1), RAY_ENDLESS}, light->color, 0};
    const Vec3 offset = vec3_sub(light->position, origin);
    const float distance = max_f(vec3_length(offset), 1e-12F);
    const Ray ray = {origin, vec3_scale(offset, 1 / distance), distance * 0.9999F - light->radius};
    const Vec3 true_offset = vec3_sub(light->position, position);
    const float slant = light->kind == LIGHT_PANEL ? fabsf(vec3_dot(light->direction, ray.direction)) : 1;
    return (Arrival){ray, light->color * (slant / max_f(vec3_dot(true_offset, true_offset) + light->spread, 1e-12F)),
                     0};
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
