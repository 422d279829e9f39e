/* Whitted's tracer ("An Improved Illumination Model for Shaded Display", 1980), in waves instead of by recursion: a
 * batch of rays is traced, then shaded, then lit one light at a time, so the kernel always gets rays that go alike.
 * Mirrors and glass put every branch on a stack for later waves. Nothing is left to chance, so there is no noise. */
#include "trace/tracer.h"

#include "trace/glass.h"
#include "trace/shadow.h"
#include "trace/texture.h"

enum {
    MAX_BOUNCES = 12,
    MAX_BRANCHES = 3, /* reflected, refracted, and through the holes */
    MAX_PENDING = RAY_BATCH_SIZE * ((MAX_BRANCHES - 1) * MAX_BOUNCES + 1),
    RAYS_A_POINT = 96, /* a heap of glass doubles the rays at each bounce; this bounds the time of a frame */
};

/* Under a third of an 8-bit step, and still enough for the first echo inside a glass slab (0.0015). */
static const float LEAST_WEIGHT = 1e-3F;

typedef struct Path {
    Rgb weight; /* the share of what the ray sees that reaches the picture */
    Ray ray;
    float width, spread; /* of the ray's cone: at its origin, and for each unit of distance */
    uint8_t point, bounces;
    bool in_glass;
} Path;

/* A hit that waits for its lights. Its two colours include the path's weight. */
typedef struct LitPoint {
    Rgb diffuse, specular;
    Vec3 origin, position, normal, to_eye;
    float shininess, width;
    uint8_t point;
} LitPoint;

typedef struct Waves {
    const Stage *stage;
    Rgb *colors;
    Rgb lantern;
    uint8_t rays_left[RAY_BATCH_SIZE];
    size_t pending_count, lit_count;
    RayBatch batch;
    LitPoint lit[RAY_BATCH_SIZE];
    Path pending[MAX_PENDING];
} Waves;

/* Sends a branch of `path` on from the surface, if it is bright enough to matter. */
static Path *branch(Waves *waves, const Path *path, Rgb share, Vec3 origin, Vec3 direction) {
    const Rgb weight = path->weight * share;
    if (!(float4_max3(weight) >= LEAST_WEIGHT) || path->bounces == MAX_BOUNCES || waves->rays_left[path->point] == 0)
        return NULL;
    waves->rays_left[path->point]--;
    Path *next = &waves->pending[waves->pending_count++];
    *next = *path;
    next->weight = weight;
    next->ray = (Ray){origin, direction, RAY_ENDLESS};
    next->bounces++;
    return next;
}

static void reflect(Waves *waves, const Path *path, const Surface *surface, Rgb share) {
    Vec3 direction = vec3_reflect(path->ray.direction, surface->shading_normal);
    if (vec3_dot(direction, surface->normal) < 0) /* a smoothed normal can send it into the surface */
        direction = vec3_reflect(direction, surface->normal);
    Path *next = branch(waves, path, share, surface_exit(surface, 1), direction);
    if (next)
        next->spread += 2 * surface->curvature * path->width;
}

/* Returns the share that is reflected instead. A solid takes half of its tint at each face. */
static float refract(Waves *waves, const Path *path, const Surface *surface, Rgb tint) {
    const float index = surface->material->glass;
    if (is_pane(surface)) {
        const float reflectance = pane_reflectance(path->ray.direction, surface->normal, index);
        branch(waves, path, tint * (1 - reflectance), surface_exit(surface, -1), path->ray.direction);
        return reflectance;
    }
    const bool leaving = surface->actor->mesh ? path->in_glass : surface->from_inside;
    const Refraction bent = refraction_at(path->ray.direction, surface->shading_normal, leaving ? index : 1 / index);
    const Rgb share =
        rgb(sqrtf(tint[0] * tint[3]), sqrtf(tint[1] * tint[3]), sqrtf(tint[2] * tint[3])) * (1 - bent.reflectance);
    Path *next = branch(waves, path, share, surface_exit(surface, -1), bent.direction);
    if (next) {
        next->in_glass = !leaving;
        next->spread += fabsf(index - 1) * surface->curvature * path->width;
    }
    return bent.reflectance;
}

/* Schlick's approximation. */
static float coat_reflectance(float head_on, Vec3 direction, Vec3 normal) {
    const float grazing = saturate(1 + vec3_dot(direction, normal));
    return head_on > 0 ? lerp(head_on, 1, square(square(grazing)) * grazing) : 0;
}

static void pass_through_fog(Waves *waves, Path *path, float distance) {
    const Stage *stage = waves->stage;
    const Fog *fog = &stage->scene->fog;
    const Sky *sky = &stage->scene->sky;
    const float clear = expf(-fog->density * distance);
    const Rgb color = fog->has_color ? fog->color : sky->panorama.pixels ? stage->sky_light.terms[0] : sky->horizon;
    waves->colors[path->point] += path->weight * color * (1 - clear);
    path->weight *= clear;
}

/* How a surface scatters the light that falls on it. */
typedef struct Lobes {
    Rgb diffuse, specular;
    float shininess;
} Lobes;

/* A blurred reflection cannot be had from one ray. As roughness grows, the mirrored ray gives way to the ambient light
 * from its direction, and to a highlight that is about as wide and as bright as the GGX lobe. */
static void reflect_roughly(Waves *waves, const Path *path, const Surface *surface, Rgb share, float roughness,
                            Lobes *lobes) {
    const float blur = smoothstep(0.05F, 0.5F, roughness);
    const float alpha = max_f(square(roughness), 0.05F);
    const Vec3 mirrored = vec3_reflect(path->ray.direction, surface->shading_normal);
    reflect(waves, path, surface, share * (1 - blur));
    waves->colors[path->point] +=
        path->weight * share * (0.7F * blur) * sky_light_on(&waves->stage->sky_light, mirrored);
    lobes->diffuse += share * (0.3F * blur);
    lobes->specular += share * (0.2F / square(alpha));
    lobes->shininess = 2 / square(alpha);
}

static void shade(Waves *waves, const Path *path, const Surface *surface, const Finish *finish) {
    const Vec3 direction = path->ray.direction;
    const Material *material = surface->material;
    const Rgb color = finish->color;
    const float opacity = color[3];
    if (opacity < 1)
        branch(waves, path, rgb_grey(1 - opacity), surface_exit(surface, -1), direction);

    const float fresnel = finish->clarity > 0 ? refract(waves, path, surface, color * finish->clarity) * finish->clarity
                                              : coat_reflectance(material->coat, direction, surface->shading_normal);
    const Rgb mirrored = (material->reflect * opacity + color * finish->metal) * (1 - fresnel) + fresnel * opacity;
    Lobes lobes = {color * ((1 - fresnel) * (1 - finish->metal - finish->clarity)), material->specular * opacity,
                   material->shininess};
    if (float4_max3(mirrored) > 0 && finish->roughness > 0)
        reflect_roughly(waves, path, surface, mirrored, finish->roughness, &lobes);
    else if (float4_max3(mirrored) > 0)
        reflect(waves, path, surface, mirrored);

    const Rgb diffuse = path->weight * lobes.diffuse;
    const Rgb specular = path->weight * lobes.specular;
    waves->colors[path->point] +=
        path->weight * finish->emit + diffuse * sky_light_on(&waves->stage->sky_light, surface->shading_normal);
    if (float4_max3(diffuse + specular) > 0)
        waves->lit[waves->lit_count++] = (LitPoint){.diffuse = diffuse,
                                                    .specular = specular,
                                                    .origin = surface->shadow_origin,
                                                    .position = surface->position,
                                                    .normal = surface->shading_normal,
                                                    .to_eye = vec3_scale(direction, -1),
                                                    .shininess = lobes.shininess,
                                                    .width = path->width,
                                                    .point = path->point};
}

/* Lambert, and Blinn's highlight ("Models of Light Reflection for Computer Synthesized Pictures", 1977). */
static Rgb reflected_light(const LitPoint *lit, Vec3 to_light, float cosine) {
    if (float4_max3(lit->specular) == 0)
        return lit->diffuse * cosine;
    const float alignment = saturate(vec3_dot(lit->normal, vec3_normalize(vec3_add(to_light, lit->to_eye))));
    if ((1 - alignment) * lit->shininess > 12) /* the power is below e^-12 */
        return lit->diffuse * cosine;
    const float fade = min_f(1, 8 * cosine); /* or the highlight would end in a hard line at the terminator */
    return lit->diffuse * cosine + lit->specular * (powf(alignment, lit->shininess) * fade);
}

static void add_light(Waves *waves, const Light *light) {
    Rgb unshadowed[RAY_BATCH_SIZE];
    Ray rays[RAY_BATCH_SIZE];
    const LitPoint *owners[RAY_BATCH_SIZE];
    RayBatch *batch = &waves->batch;
    size_t count = batch->count = 0;
    for (const LitPoint *lit = waves->lit; lit < waves->lit + waves->lit_count; lit++) {
        Ray ray = {lit->origin, vec3_scale(light->direction, -1), RAY_ENDLESS};
        float falloff = 1;
        if (light->kind != LIGHT_SUN) {
            const Vec3 offset = vec3_sub(light->position, lit->origin);
            const float distance = max_f(vec3_length(offset), 1e-12F);
            ray.direction = vec3_scale(offset, 1 / distance);
            ray.reach = distance * 0.9999F - light->radius;
            const Vec3 true_offset = vec3_sub(light->position, lit->position);
            falloff = 1 / max_f(vec3_dot(true_offset, true_offset) + light->spread, 1e-12F);
            falloff *= light->kind == LIGHT_PANEL ? fabsf(vec3_dot(light->direction, ray.direction)) : 1;
        }
        const float cosine = vec3_dot(lit->normal, ray.direction);
        if (!(cosine > 0))
            continue;
        unshadowed[count] = reflected_light(lit, ray.direction, cosine) * light->color * falloff;
        /* So faint a share is not worth a shadow ray; half of it is off by less than any display shows. */
        if (float4_max3(unshadowed[count]) * waves->stage->exposure < 1e-4F) {
            waves->colors[lit->point] += unshadowed[count] * 0.5F;
            continue;
        }
        rays[count] = ray;
        owners[count++] = lit;
        ray_batch_add(batch, ray);
    }
    waves->stage->kernel->any(&waves->stage->world, batch);
    for (size_t i = 0; i < count; i++)
        waves->colors[owners[i]->point] +=
            unshadowed[i] * shadow_behind(waves->stage, (Hit){batch->instance[i], .triangle = batch->triangle[i]},
                                          &rays[i], owners[i]->width);
}

/* It stands at the eye, so what the eye sees needs no shadow ray. */
static void add_lantern(Waves *waves, Vec3 eye) {
    for (const LitPoint *lit = waves->lit; lit < waves->lit + waves->lit_count; lit++) {
        const Vec3 offset = vec3_sub(eye, lit->position);
        const float facing = 0.3F + 0.7F * saturate(vec3_dot(lit->normal, lit->to_eye));
        waves->colors[lit->point] += lit->diffuse * waves->lantern * (facing / (1 + 2 * vec3_dot(offset, offset)));
    }
}

/* It comes up gradually on the way in. */
static Rgb lantern_at(const Lantern *lantern, Vec3 eye) {
    const Vec3 beyond =
        vec3_max(vec3_max(vec3_sub(lantern->within.min, eye), vec3_sub(eye, lantern->within.max)), vec3_splat(0));
    return lantern->color * smoothstep(0.25F, 0, vec3_length(beyond));
}

static void run_wave(Waves *waves, Path *paths, size_t count) {
    const Stage *stage = waves->stage;
    waves->batch.count = 0;
    for (size_t i = 0; i < count; i++)
        ray_batch_add(&waves->batch, paths[i].ray);
    stage->kernel->nearest(&stage->world, &waves->batch);
    waves->lit_count = 0;
    /* Each step is a loop of its own. It is a chain of dependent roots and divisions, and in a short loop the processor
     * works on several rays' chains at once. */
    Path *arrived[RAY_BATCH_SIZE];
    Surface surfaces[RAY_BATCH_SIZE];
    Finish finishes[RAY_BATCH_SIZE];
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        Path *path = &paths[i];
        if (waves->batch.instance[i] == NO_INSTANCE) {
            waves->colors[path->point] +=
                path->weight * sky_radiance(&stage->scene->sky, stage->noise, path->ray.direction, path->spread);
            continue;
        }
        path->width += path->spread * waves->batch.distance[i];
        surface_at(stage, &path->ray, ray_batch_hit(&waves->batch, i), &surfaces[hits]);
        arrived[hits++] = path;
    }
    for (size_t i = 0; i < hits && stage->scene->fog.density > 0; i++)
        pass_through_fog(waves, arrived[i], surfaces[i].hit.distance);
    for (size_t i = 0; i < hits; i++)
        finishes[i] = finish_at(stage, &surfaces[i], arrived[i]->ray.direction, arrived[i]->width);
    for (size_t i = 0; i < hits; i++)
        shade(waves, arrived[i], &surfaces[i], &finishes[i]);
    for (size_t i = 0; i < stage->light_count && waves->lit_count > 0; i++)
        add_light(waves, &stage->lights[i]);
}

void tracer_trace(const Shot *shot, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    Waves waves;
    waves.stage = shot->stage;
    waves.colors = colors_out;
    waves.lantern = lantern_at(&shot->stage->scene->lantern, shot->lens.position);
    waves.pending_count = 0;
    Path paths[RAY_BATCH_SIZE];
    for (size_t i = 0; i < count; i++) {
        colors_out[i] = rgb_grey(0);
        waves.rays_left[i] = RAYS_A_POINT;
        paths[i] = (Path){.weight = rgb_grey(1),
                          .ray = {shot->lens.position, lens_direction(&shot->lens, points[i]), RAY_ENDLESS},
                          .spread = shot->lens.step.y * footprint,
                          .point = (uint8_t)i};
    }
    for (size_t wave_size = count; wave_size > 0;) {
        run_wave(&waves, paths, wave_size);
        if (float4_max3(waves.lantern) > 0)
            add_lantern(&waves, shot->lens.position);
        wave_size = min_size(waves.pending_count, RAY_BATCH_SIZE);
        waves.pending_count -= wave_size;
        for (size_t i = 0; i < wave_size; i++)
            paths[i] = waves.pending[waves.pending_count + i];
    }
    for (size_t i = 0; i < count; i++) {
        const Rgb finite = float4_min(float4_max(colors_out[i], rgb_grey(0)), rgb_grey(1e15F));
        colors_out[i] = shot->tone_mapped ? tone_map(finite * shot->stage->exposure) : finite;
    }
}
