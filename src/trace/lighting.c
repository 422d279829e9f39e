#include "trace/lighting.h"

#include "trace/arrival.h"
#include "trace/shares.h"

/* A sixth of the darkest 8-bit step. Less light than this is not worth a shadow ray, and is left out. */
static const float LEAST_SHADOWED = 5e-5F;
static const float LEAST_SHADOWED_IN_HASTE = 1e-3F;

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

/* One light at four hits. The shares are multiples of its colour. */
typedef struct Incidence {
    Approach approach;
    Float4 diffuse, specular;
} Incidence;

static inline Incidence incidence_on(const LitQuad *quad, const Light *light, Portions portions) {
    const Approach approach = approach_to(light, quad->origin, quad->position);
    const Float4 cosine = float4_max(vec3x4_dot(quad->normal, approach.direction), float4_splat(0));
    Incidence incidence = {
        approach,
        approach.strength * cosine *
            float4_select(quad->is_baked, float4_splat(portions.diffuse[true]), float4_splat(portions.diffuse[false])),
        {0}};
    if (portions.specular > 0) {
        /* A light that has a size widens the highlight, and keeps its energy. */
        const Float4 distance2 = light->kind == LIGHT_SUN ? float4_splat(1) : approach.reach * approach.reach + 1e-20F;
        const Float4 dimming = distance2 / (distance2 + quad->shininess * (light->spread / 8));
        incidence.specular =
            approach.strength * portions.specular * dimming *
            highlights_toward(quad->normal, quad->to_eye, approach.direction, quad->shininess * dimming);
    }
    return incidence;
}

static void finish_veiled(Lighting *lighting) {
    Shadows *veiled = &lighting->veiled;
    shadows_filter(lighting->shot->stage, veiled, shadows_all(veiled));
    for (size_t i = 0; i < veiled->count; i++)
        lighting->colors[lighting->veiled_points[i]] += veiled->lights[i];
    veiled->count = 0;
}

static void add_light(Lighting *lighting, const Light *light, Portions portions) {
    const Shot *shot = lighting->shot;
    const bool store_has_caustics = !light->moves && shot->unbaked_share < 0.5F;
    const float least = (shot->is_hasty ? LEAST_SHADOWED_IN_HASTE : LEAST_SHADOWED) / shot->stage->exposure;
    Incidence incidences[RAY_BATCH_SIZE / 4];
    for (size_t i = 0; i < groups_of(lighting->count, 4); i++)
        incidences[i] = incidence_on(&lighting->quads[i], light, portions);
    Shadows shadows;
    uint8_t points[RAY_BATCH_SIZE] = {0};
    size_t count = 0;
    for (size_t i = 0; i < lighting->count; i++) { /* with no branch, as none could be predicted */
        const Incidence *incidence = &incidences[i / 4];
        const LitQuad *quad = &lighting->quads[i / 4];
        const Rgb unshadowed = light->color * (lighting->diffuse[i] * incidence->diffuse[i % 4] +
                                               lighting->specular[i] * incidence->specular[i % 4]);
        const Ray ray = {vec3x4_lane(&quad->origin, i % 4), vec3x4_lane(&incidence->approach.direction, i % 4),
                         incidence->approach.reach[i % 4]};
        shadows.count = count;
        shadows_add(&shadows, ray, unshadowed, lighting->widths[i], quad->is_baked[i % 4] & store_has_caustics);
        points[count] = lighting->points[i];
        count += float4_max3(unshadowed) >= least;
    }
    shadows.count = count;
    for (uint64_t veiled = shadows_block(shot->stage, &shadows); veiled; veiled &= veiled - 1) {
        const int i = __builtin_ctzll(veiled);
        lighting->veiled_points[shadows_add(&lighting->veiled, shadows.rays[i], shadows.lights[i], shadows.widths[i],
                                            shadows.has_caustics[i])] = points[i];
        shadows.lights[i] = rgb_grey(0);
        if (lighting->veiled.count == RAY_BATCH_SIZE)
            finish_veiled(lighting);
    }
    for (size_t i = 0; i < count; i++)
        lighting->colors[points[i]] += shadows.lights[i];
}

static void light_batch(Lighting *lighting) {
    const Shot *shot = lighting->shot;
    Rgb specular = rgb_grey(0);
    for (size_t i = 0; i < lighting->count; i++)
        specular += lighting->specular[i];
    for (size_t i = 0; i < shot->stage->light_count; i++) {
        Portions portions = portions_of(shot, i);
        const bool counts = portions.specular > 0;
        portions.specular *= (float)(float4_max3(specular) > 0);
        if (counts)
            add_light(lighting, &shot->stage->lights[i], portions);
    }
    const Rgb lantern = lantern_of(shot); /* what the eye sees needs no shadow ray */
    for (size_t i = 0; float4_max3(lantern) > 0 && i < lighting->count; i++) {
        const LitQuad *quad = &lighting->quads[i / 4];
        const Vec3 offset = vec3_sub(shot->lens.position, vec3x4_lane(&quad->position, i % 4));
        const float facing = 0.3F + 0.7F * saturate(vec3x4_dot(quad->normal, quad->to_eye)[i % 4]);
        lighting->colors[lighting->points[i]] +=
            lighting->diffuse[i] * lantern * (facing / (1 + 2 * vec3_dot(offset, offset)));
    }
    lighting->count = 0;
}

void lighting_start(Lighting *lighting, const Shot *shot, Rgb *colors) {
    lighting->shot = shot;
    lighting->colors = colors;
    lighting->count = lighting->veiled.count = 0;
}

void lighting_add(Lighting *lighting, const LitPoint *lit) {
    const size_t i = lighting->count++;
    lighting->diffuse[i] = lit->diffuse;
    lighting->specular[i] = lit->specular;
    LitQuad *quad = &lighting->quads[i / 4];
    vec3x4_set_lane(&quad->origin, i % 4, lit->origin);
    vec3x4_set_lane(&quad->position, i % 4, lit->position);
    vec3x4_set_lane(&quad->normal, i % 4, lit->normal);
    vec3x4_set_lane(&quad->to_eye, i % 4, lit->to_eye);
    quad->shininess[i % 4] = lit->shininess;
    quad->is_baked[i % 4] = -(int32_t)lit->is_baked;
    lighting->widths[i] = lit->width;
    lighting->points[i] = lit->point;

    if (lighting->count == RAY_BATCH_SIZE)
        light_batch(lighting);
}

void lighting_finish(Lighting *lighting) {
    while (lighting->count % 4 != 0) /* the spare lanes get black hits */
        lighting_add(lighting, &(LitPoint){.shininess = 1});
    if (lighting->count > 0)
        light_batch(lighting);
    finish_veiled(lighting);
}
