#include "trace/lighting.h"

#include "trace/light_sample.h"
#include "trace/lobes.h"

/* A sixth of the darkest 8-bit step. Less light than this is not worth a shadow ray, and is left out. */
static const float LEAST_SHADOWED = 5e-5F;
static const float LEAST_SHADOWED_IN_HASTE = 1e-3F;

/* How much of a light counts. A proxy light must not add what the store or the ambient light has already. */
typedef struct LightWeights {
    float diffuse[2]; /* by `is_baked` */
    float specular;
} LightWeights;

static LightWeights light_weights_of(const TraceContext *context, size_t index) {
    const TraceScene *world = context->world;
    const Light *light = &world->lights[index];
    const float baked = context->store ? 1 - context->unbaked_share : 0;
    const float direct = world->own_light_count == 0 && light->kind != LIGHT_SUN ? 1 - baked : 0;
    if (index < world->own_light_count)
        return (LightWeights){{1, 1}, 1};
    return (LightWeights){{direct + (light->kind == LIGHT_SUN ? 0 : baked), direct + (light->moves ? baked : 0)},
                          direct + baked};
}

/* It stands at the eye, and comes up gradually on the way in. */
static Rgb headlight_of(const TraceContext *context) {
    const Headlight *headlight = &context->world->scene->headlight;
    const Vec3 eye = context->camera.position;
    const Vec3 beyond =
        vec3_max(vec3_max(vec3_sub(headlight->within.min, eye), vec3_sub(eye, headlight->within.max)), vec3_splat(0));
    return headlight->color * smoothstep(0.25F, 0, vec3_length(beyond));
}

bool lighting_adds_to_baked(const TraceContext *context) {
    bool adds = false;
    for (size_t i = 0; i < context->world->light_count && !adds; i++)
        adds = light_weights_of(context, i).diffuse[true] > 0;
    return adds;
}

/* One light at four hits. The shares are multiples of its colour. */
typedef struct Incidence {
    LightSample4 light_samples;
    Float4 diffuse, specular;
} Incidence;

static inline Incidence incidence_on(const LitQuad *quad, const Light *light, LightWeights weights) {
    const LightSample4 light_samples = sample_delta_light4(light, quad->origin, quad->position);
    const Float4 cosine = float4_max(vec3x4_dot(quad->normal, light_samples.direction), float4_splat(0));
    Incidence incidence = {
        light_samples,
        light_samples.strength * cosine *
            float4_select(quad->is_baked, float4_splat(weights.diffuse[true]), float4_splat(weights.diffuse[false])),
        {0}};
    if (weights.specular > 0) {
        /* A light that has a size widens the highlight, and keeps its energy. */
        const Float4 distance2 =
            light->kind == LIGHT_SUN ? float4_splat(1) : light_samples.t_max * light_samples.t_max + 1e-20F;
        const Float4 dimming = distance2 / (distance2 + quad->shininess * (light->spread / 8));
        incidence.specular =
            light_samples.strength * weights.specular * dimming *
            highlights_toward(quad->normal, quad->to_eye, light_samples.direction, quad->shininess * dimming);
    }
    return incidence;
}

static void finish_translucent(Lighting *lighting) {
    Shadows *translucent = &lighting->translucent;
    shadows_filter(lighting->context->world, translucent, shadows_all(translucent));
    for (size_t i = 0; i < translucent->count; i++)
        lighting->colors[lighting->translucent_points[i]] += translucent->lights[i];
    translucent->count = 0;
}

static void add_light(Lighting *lighting, const Light *light, LightWeights weights) {
    const TraceContext *context = lighting->context;
    const bool store_has_caustics = !light->moves && context->unbaked_share < 0.5F;
    const float least = (context->is_preview ? LEAST_SHADOWED_IN_HASTE : LEAST_SHADOWED) / context->world->exposure;
    Incidence incidences[RAY_BATCH_SIZE / 4];
    for (size_t i = 0; i < groups_of(lighting->count, 4); i++)
        incidences[i] = incidence_on(&lighting->quads[i], light, weights);
    Shadows shadows;
    uint8_t points[RAY_BATCH_SIZE] = {0};
    size_t count = 0;
    for (size_t i = 0; i < lighting->count; i++) { /* with no branch, as none could be predicted */
        const Incidence *incidence = &incidences[i / 4];
        const LitQuad *quad = &lighting->quads[i / 4];
        const Rgb unshadowed = light->color * (lighting->diffuse[i] * incidence->diffuse[i % 4] +
                                               lighting->specular[i] * incidence->specular[i % 4]);
        const Ray ray = {vec3x4_lane(&quad->origin, i % 4), vec3x4_lane(&incidence->light_samples.direction, i % 4),
                         incidence->light_samples.t_max[i % 4]};
        shadows.count = count;
        shadows_add(&shadows, ray, unshadowed, lighting->widths[i], quad->is_baked[i % 4] & store_has_caustics);
        points[count] = lighting->points[i];
        count += float4_max3(unshadowed) >= least;
    }
    shadows.count = count;
    for (uint64_t translucent = shadows_block(context->world, &shadows); translucent; translucent &= translucent - 1) {
        const int i = __builtin_ctzll(translucent);
        lighting->translucent_points[shadows_add(&lighting->translucent, shadows.rays[i], shadows.lights[i],
                                                 shadows.widths[i], shadows.has_caustics[i])] = points[i];
        shadows.lights[i] = rgb_grey(0);
        if (lighting->translucent.count == RAY_BATCH_SIZE)
            finish_translucent(lighting);
    }
    for (size_t i = 0; i < count; i++)
        lighting->colors[points[i]] += shadows.lights[i];
}

static void light_batch(Lighting *lighting) {
    const TraceContext *context = lighting->context;
    Rgb specular = rgb_grey(0);
    for (size_t i = 0; i < lighting->count; i++)
        specular += lighting->specular[i];
    for (size_t i = 0; i < context->world->light_count; i++) {
        LightWeights weights = light_weights_of(context, i);
        const bool counts = weights.specular > 0;
        weights.specular *= (float)(float4_max3(specular) > 0);
        if (counts)
            add_light(lighting, &context->world->lights[i], weights);
    }
    const Rgb headlight = headlight_of(context); /* what the eye sees needs no shadow ray */
    for (size_t i = 0; float4_max3(headlight) > 0 && i < lighting->count; i++) {
        const LitQuad *quad = &lighting->quads[i / 4];
        const Vec3 offset = vec3_sub(context->camera.position, vec3x4_lane(&quad->position, i % 4));
        const float facing = 0.3F + 0.7F * saturate(vec3x4_dot(quad->normal, quad->to_eye)[i % 4]);
        lighting->colors[lighting->points[i]] +=
            lighting->diffuse[i] * headlight * (facing / (1 + 2 * vec3_dot(offset, offset)));
    }
    lighting->count = 0;
}

void lighting_start(Lighting *lighting, const TraceContext *context, Rgb *colors) {
    lighting->context = context;
    lighting->colors = colors;
    lighting->count = lighting->translucent.count = 0;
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
    finish_translucent(lighting);
}
