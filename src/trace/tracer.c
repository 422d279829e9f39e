/* Whitted's tracer ("An Improved Illumination Model for Shaded Display", 1980), in waves instead of by recursion: a
 * batch of rays is traced, then shaded, then lit one light at a time, so the kernel always gets rays that go alike.
 * Mirrors and glass put every branch on a stack for later waves. Nothing is left to chance, so there is no noise. */
#include "trace/tracer.h"

#include "trace/fog.h"
#include "trace/lighting.h"
#include "trace/lobes.h"
#include "trace/microfacet.h"

enum {
    MAX_BOUNCES = 12,
    MAX_BRANCHES = 3, /* mirrored, bent, and straight on */
    FACETS = 8,       /* that stand for a rough surface, under baked light */
    LAST_FANNING_BOUNCE = 1,
    MAX_PENDING = RAY_BATCH_SIZE * ((MAX_BRANCHES - 1) * MAX_BOUNCES + 1 + (LAST_FANNING_BOUNCE + 1) * 2 * FACETS),
    RAYS_A_POINT = 96, /* a heap of glass doubles the rays at each bounce; this bounds the time of a frame */
};

/* Under a third of an 8-bit step, and still enough for the first echo inside a glass slab (0.0015). */
static const float LEAST_WEIGHT = 1e-3F;
static const float LEAST_WEIGHT_IN_HASTE = 0.015F;

/* Under this, one ray shows a rough surface well enough. */
static const float LEAST_FANNED_ROUGHNESS = 0.12F;

typedef struct Path {
    Rgb weight; /* the share of what the ray sees that reaches the picture */
    Ray ray;
    float width, spread; /* of the ray's cone: at its origin, and for each unit of distance */
    uint8_t point, bounces;
    bool in_glass;
    bool has_fanned;
    bool skips_lamps; /* a highlight shows them */
} Path;

typedef struct Waves {
    const TraceContext *context;
    Rgb *colors;
    bool lights_baked;
    uint8_t rays_left[RAY_BATCH_SIZE];
    size_t pending_count;
    RayBatch batch;
    Lighting lighting;
    Path pending[MAX_PENDING];
} Waves;

/* Sends a branch of `path` on from the surface, if it is bright enough to matter. */
static Path *branch(Waves *waves, const Path *path, Rgb share, Vec3 origin, Vec3 direction) {
    const Rgb weight = path->weight * share;
    const float least = waves->context->is_preview && !path->has_fanned ? LEAST_WEIGHT_IN_HASTE : LEAST_WEIGHT;
    if (!(float4_max3(weight) >= least) || path->bounces == MAX_BOUNCES || waves->rays_left[path->point] == 0)
        return NULL;
    waves->rays_left[path->point]--;
    Path *next = &waves->pending[waves->pending_count++];
    *next = *path;
    next->weight = weight;
    next->ray = (Ray){origin, direction, RAY_T_MAX};
    next->bounces++;
    return next;
}

static void reflect_and_refract(Waves *waves, const Path *path, const Surface *surface, const LobeWeights *lobes,
                                Vec3 facet) {
    Path *next = branch(waves, path, lobes->refracted, surface_exit(surface, -1), lobes->refracted_direction);
    if (next) {
        next->in_glass = !is_leaving_glass(surface, path->in_glass);
        next->spread += fabsf(surface->material->glass - 1) * surface->curvature * path->width;
    }
    next = branch(waves, path, lobes->reflected, surface_exit(surface, 1),
                  reflected_direction(surface, path->ray.direction, facet));
    if (next)
        next->spread += 2 * surface->curvature * path->width;
}

/* About as wide and as bright as the GGX lobe. */
static void add_rough_highlight(LitPoint *lit, Rgb share, float alpha) {
    lit->specular += share * (0.2F / square(alpha));
    lit->shininess = 2 / square(alpha);
}

/* A blurred reflection cannot be had from one ray. As roughness grows, the mirrored ray gives way to the ambient light
 * from its direction, and to a highlight. */
static void blur_by_ambient(Waves *waves, const Path *path, const Surface *surface, float roughness, LobeWeights *lobes,
                            LitPoint *lit) {
    const float blur = smoothstep(0.05F, 0.5F, roughness);
    const Rgb share = path->weight * lobes->reflected;
    const Vec3 reflected = vec3_reflect(path->ray.direction, surface->shading_normal);
    waves->colors[path->point] +=
        share * (0.7F * blur) * sky_irradiance_at(&waves->context->world->sky_irradiance, reflected);
    lit->diffuse += share * (0.3F * blur);
    add_rough_highlight(lit, share, max_f(square(roughness), 0.05F));
    lobes->reflected *= 1 - blur;
}

/* Where every hit is only a look-up, a fan of rays is cheap. It is the same fan everywhere, so there is no noise. */
static void blur_by_fan(Waves *waves, const Path *path, const Surface *surface, const MaterialParams *params,
                        LitPoint *lit) {
    const float alpha = square(params->roughness);
    const Vec3 normal = surface->shading_normal;
    Path fanned = *path;
    fanned.has_fanned = true;
    fanned.skips_lamps = params->transmission == 0;
    fanned.spread += alpha;
    for (int i = 0; i < FACETS; i++) {
        const Vec2 at = {((float)i + 0.5F) / FACETS, (float)i * 0.381966F}; /* a sunflower's spiral */
        const Vec3 facet = ggx_sample_visible_normal(normal, lit->to_eye, alpha, at);
        LobeWeights lobes = lobe_weights_at(surface, params, path->ray.direction, facet, path->in_glass);
        lobes.reflected *= smith_g1(alpha, vec3_dot(normal, vec3_reflect(path->ray.direction, facet))) / FACETS;
        lobes.refracted /= (float)FACETS;
        reflect_and_refract(waves, &fanned, surface, &lobes, facet);
        if (fanned.skips_lamps)
            add_rough_highlight(lit, path->weight * lobes.reflected, alpha);
    }
}

static Rgb ambient_at(const TraceContext *context, const Surface *surface, bool *is_baked_out) {
    Rgb stored = {0};
    *is_baked_out = context->store && light_store_at(context->store, context->world, surface, &stored);
    if (*is_baked_out && context->unbaked_share == 0)
        return stored;
    const Rgb sky = sky_irradiance_at(&context->world->sky_irradiance, surface->shading_normal);
    if (!context->store)
        return sky;
    return float4_lerp(*is_baked_out ? stored : float4_max(sky, context->store->ambient), sky, context->unbaked_share);
}

static void shade(Waves *waves, const Path *path, const Surface *surface, const MaterialParams *params) {
    const Vec3 direction = path->ray.direction;
    LobeWeights lobes = lobe_weights_at(surface, params, direction, surface->shading_normal, path->in_glass);
    LitPoint lit = {.diffuse = path->weight * lobes.diffuse,
                    .specular = path->weight * surface->material->specular * params->color[3],
                    .origin = surface->shadow_origin,
                    .position = surface->position,
                    .normal = surface->shading_normal,
                    .to_eye = vec3_scale(direction, -1),
                    .shininess = surface->material->shininess,
                    .width = path->width,
                    .point = path->point};
    if (float4_max3(lobes.straight) > 0)
        branch(waves, path, lobes.straight, surface_exit(surface, -1), direction);
    if (float4_max3(lobes.reflected + lobes.refracted) > 0) {
        const bool may_fan = waves->context->store && !path->has_fanned && path->bounces <= LAST_FANNING_BOUNCE;
        if (params->roughness > 0 && !waves->context->store)
            blur_by_ambient(waves, path, surface, params->roughness, &lobes, &lit);
        if (params->roughness >= LEAST_FANNED_ROUGHNESS && may_fan)
            blur_by_fan(waves, path, surface, params, &lit);
        else
            reflect_and_refract(waves, path, surface, &lobes, surface->shading_normal);
    }
    if (!(path->skips_lamps && (surface->instance->is_emitter || surface->material->is_bulb)))
        waves->colors[path->point] += path->weight * params->emit;
    const bool is_diffuse = float4_max3(lit.diffuse) > 0;
    if (is_diffuse)
        waves->colors[path->point] += lit.diffuse * ambient_at(waves->context, surface, &lit.is_baked);
    if (float4_max3(lit.specular) > 0 || (is_diffuse && (!lit.is_baked || waves->lights_baked)))
        lighting_add(&waves->lighting, &lit);
}

static Rgb sky_for(const TraceScene *world, const Path *path) {
    const Rgb sky = sky_radiance(&world->scene->sky, world->noise, path->ray.direction, path->spread);
    return path->skips_lamps
               ? sky * (1 - environment_mis_weight(environment_pdf(&world->environment, path->ray.direction)))
               : sky;
}

static void run_wave(Waves *waves, Path *paths, size_t count) {
    const TraceScene *world = waves->context->world;
    waves->batch.count = 0;
    for (size_t i = 0; i < count; i++)
        ray_batch_add(&waves->batch, paths[i].ray);
    world->kernel->nearest(&world->tlas, &waves->batch);
    surfaces_prefetch(world, &waves->batch);
    /* Each step is a loop of its own. It is a chain of dependent roots and divisions, and in a short loop the processor
     * works on several rays' chains at once. */
    Path *arrived[RAY_BATCH_SIZE];
    Surface surfaces[RAY_BATCH_SIZE];
    MaterialParams finishes[RAY_BATCH_SIZE];
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        Path *path = &paths[i];
        if (waves->batch.instance[i] == NO_INSTANCE) {
            waves->colors[path->point] += path->weight * sky_for(world, path);
            continue;
        }
        path->width += path->spread * waves->batch.distance[i];
        surface_at(world, &path->ray, ray_batch_hit(&waves->batch, i), &surfaces[hits]);
        arrived[hits++] = path;
    }
    for (size_t i = 0; i < hits && world->scene->fog.density > 0; i++)
        waves->colors[arrived[i]->point] += fog_along(world, surfaces[i].hit.distance, &arrived[i]->weight);
    for (size_t i = 0; i < hits; i++)
        finishes[i] = material_params_at(world, &surfaces[i], arrived[i]->ray.direction, arrived[i]->width);
    for (size_t i = 0; i < hits; i++)
        shade(waves, arrived[i], &surfaces[i], &finishes[i]);
}

void tracer_trace(const TraceContext *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    Waves waves;
    waves.context = context;
    waves.colors = colors_out;
    waves.lights_baked = context->store && lighting_adds_to_baked(context);
    waves.pending_count = 0;
    lighting_start(&waves.lighting, context, colors_out);
    Path paths[RAY_BATCH_SIZE];
    for (size_t i = 0; i < count; i++) {
        colors_out[i] = rgb_grey(0);
        waves.rays_left[i] = RAYS_A_POINT;
        paths[i] =
            (Path){.weight = rgb_grey(1),
                   .ray = {context->camera.position, camera_ray_direction(&context->camera, points[i]), RAY_T_MAX},
                   .spread = context->camera.step.y * footprint,
                   .point = (uint8_t)i};
    }
    for (size_t wave_size = count; wave_size > 0;) {
        run_wave(&waves, paths, wave_size);
        wave_size = min_size(waves.pending_count, RAY_BATCH_SIZE);
        waves.pending_count -= wave_size;
        for (size_t i = 0; i < wave_size; i++)
            paths[i] = waves.pending[waves.pending_count + i];
    }
    lighting_finish(&waves.lighting);
    for (size_t i = 0; i < count; i++)
        colors_out[i] = display_color(context, radiance_bounded(colors_out[i]));
}
