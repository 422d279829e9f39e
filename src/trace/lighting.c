#include "trace/lighting.h"

#include "trace/arrival.h"
#include "trace/shadow.h"
#include "trace/shares.h"

/* How much of a light counts. A stand-in must not add what the store or the ambient light has already. */
typedef struct Portions {
    float diffuse[2]; /* by `is_baked` */
    float specular;
} Portions;

static Portions portions_of(const Shot *shot, size_t index) {
    const Stage *stage = shot->stage;
    const Light *light = &stage->lights[index];
    const float baked = shot->store ? 1 - shot->unbaked_share : 0;
    const float direct = stage->own_light_count == 0 && light->kind != LIGHT_SUN ? 1 - baked : 0;
    if (index < stage->own_light_count)
        return (Portions){{1, 1}, 1};
    return (Portions){{direct + (light->kind == LIGHT_SUN ? 0 : baked), direct + (light->moves ? baked : 0)},
                      direct + baked};
}

/* It stands at the eye, and comes up gradually on the way in. */
static Rgb lantern_of(const Shot *shot) {
    const Lantern *lantern = &shot->stage->scene->lantern;
    const Vec3 eye = shot->lens.position;
    const Vec3 beyond =
        vec3_max(vec3_max(vec3_sub(lantern->within.min, eye), vec3_sub(eye, lantern->within.max)), vec3_splat(0));
    return lantern->color * smoothstep(0.25F, 0, vec3_length(beyond));
}

bool lighting_adds_to_baked(const Shot *shot) {
    bool adds = false;
    for (size_t i = 0; i < shot->stage->light_count && !adds; i++)
        adds = portions_of(shot, i).diffuse[true] > 0;
    return adds;
}

/* A light that has a size widens the highlight, and keeps its energy. */
static Rgb highlight_at(const LitPoint *lit, const Light *light, const Ray *ray) {
    const float angle2 = light->spread / (light->kind == LIGHT_SUN ? 1 : max_f(square(ray->reach), 1e-20F));
    const float dimming = 1 / (1 + lit->shininess * angle2 / 8);
    return lit->specular *
           (dimming * highlight_toward(lit->normal, lit->to_eye, ray->direction, lit->shininess * dimming));
}

static void add_light(const Shot *shot, const Light *light, Portions portions, const LitPoint *points, size_t count,
                      Rgb *colors) {
    Shadows shadows;
    uint8_t owners[RAY_BATCH_SIZE] = {0};
    shadows.count = 0;
    for (const LitPoint *lit = points; lit < points + count; lit++) {
        const Arrival arrival = arrival_from_light(light, lit->origin, lit->position);
        const float cosine = vec3_dot(lit->normal, arrival.ray.direction);
        if (!(cosine > 0))
            continue;
        Rgb share = lit->diffuse * (cosine * portions.diffuse[lit->is_baked]);
        if (float4_max3(lit->specular) > 0)
            share += highlight_at(lit, light, &arrival.ray) * portions.specular;
        const Rgb unshadowed = share * arrival.light;
        const bool has_caustics = lit->is_baked && !light->moves && shot->unbaked_share < 0.5F;
        /* So faint a share is not worth a shadow ray; half of it is off by less than any display shows. */
        if (float4_max3(unshadowed) * shot->stage->exposure < 1e-4F)
            colors[lit->point] += unshadowed * 0.5F;
        else
            owners[shadows_add(&shadows, arrival.ray, unshadowed, lit->width, has_caustics)] = lit->point;
    }
    shadows_cast(shot->stage, &shadows);
    for (size_t i = 0; i < shadows.count; i++)
        colors[owners[i]] += shadows.lights[i];
}

void lighting_add(const Shot *shot, const LitPoint *points, size_t count, Rgb *colors) {
    for (size_t i = 0; i < shot->stage->light_count; i++) {
        const Portions portions = portions_of(shot, i);
        if (portions.specular > 0)
            add_light(shot, &shot->stage->lights[i], portions, points, count, colors);
    }
    const Rgb lantern = lantern_of(shot); /* what the eye sees needs no shadow ray */
    for (const LitPoint *lit = points; float4_max3(lantern) > 0 && lit < points + count; lit++) {
        const Vec3 offset = vec3_sub(shot->lens.position, lit->position);
        const float facing = 0.3F + 0.7F * saturate(vec3_dot(lit->normal, lit->to_eye));
        colors[lit->point] += lit->diffuse * lantern * (facing / (1 + 2 * vec3_dot(offset, offset)));
    }
}
