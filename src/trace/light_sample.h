/* Light on its way to a point, before anything shadows it. */
#pragma once

#include "base/vec3x4.h"
#include "trace/emitters.h"

typedef struct LightSample {
    Ray ray;   /* the shadow ray */
    Rgb light; /* what a white surface that faces it shows, over the chance of having picked it */
    float pdf; /* of that pick, for each steradian; 0 for a sun or a point */
} LightSample;

/* A light from four points. */
typedef struct LightSample4 {
    Vec3x4 direction;
    Float4 t_max;
    Float4 strength; /* a multiple of the light's colour */
} LightSample4;

/* A shadow ray starts at `origin`, which is a little off the surface's `position`. */
static inline LightSample4 sample_delta_light4(const Light *light, Vec3x4 origin, Vec3x4 position) {
    if (light->kind == LIGHT_SUN)
        return (LightSample4){vec3x4_splat(vec3_scale(light->direction, -1)), float4_splat(RAY_T_MAX), float4_splat(1)};
    const Float4 least = float4_splat(1e-12F);
    const Vec3x4 offset = vec3x4_sub(vec3x4_splat(light->position), origin);
    const Float4 distance = float4_max(float4_sqrt(vec3x4_dot(offset, offset)), least);
    const Vec3x4 direction = vec3x4_scale(offset, 1 / distance);
    const Vec3x4 true_offset = vec3x4_sub(vec3x4_splat(light->position), position);
    const Float4 slant = light->kind == LIGHT_PANEL ? float4_abs(vec3x4_dot(vec3x4_splat(light->direction), direction))
                                                    : float4_splat(1);
    return (LightSample4){direction, distance * 0.9999F - light->radius,
                          slant / float4_max(vec3x4_dot(true_offset, true_offset) + light->spread, least)};
}

static inline LightSample sample_delta_light(const Light *light, Vec3 origin, Vec3 position) {
    const LightSample4 light_samples = sample_delta_light4(light, vec3x4_splat(origin), vec3x4_splat(position));
    return (LightSample){{origin, vec3x4_lane(&light_samples.direction, 0), light_samples.t_max[0]},
                         light->color * light_samples.strength[0],
                         0};
}

static inline LightSample sample_emitter(const EmitterPoint *emitter, Vec3 origin) {
    const Vec3 offset = vec3_sub(emitter->position, origin);
    const float distance = max_f(vec3_length(offset), 1e-12F);
    const Vec3 direction = vec3_scale(offset, 1 / distance);
    const float facing = -vec3_dot(emitter->normal, direction);
    const float cosine = emitter->sides == 2 ? fabsf(facing) : facing;
    if (!(cosine > 1e-6F && emitter->pdf > 0))
        return (LightSample){{origin, direction, 0}, rgb_grey(0), 0};
    const float pdf = emitter->pdf * distance * distance / cosine;
    return (LightSample){
        {origin, direction, distance * 0.9999F - emitter->ray_epsilon / cosine}, emitter->radiance / (PI * pdf), pdf};
}

static inline LightSample sample_environment(const TraceScene *world, Vec2 at, Vec3 origin) {
    const EnvironmentSample pick = environment_sample(&world->environment, at);
    const Rgb radiance = sky_radiance(&world->scene->sky, world->noise, pick.direction, 0);
    return (LightSample){
        {origin, pick.direction, RAY_T_MAX}, pick.pdf > 0 ? radiance / (PI * pick.pdf) : rgb_grey(0), pick.pdf};
}
