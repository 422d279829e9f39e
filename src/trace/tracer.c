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
    const float index = surface->actor->material->glass;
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

static void shade(Waves *waves, const Path *path, const Surface *surface, Rgb color) {
    const Stage *stage = waves->stage;
    const Vec3 direction = path->ray.direction;
    const Material *material = surface->actor->material;
    const float opacity = color[3];
    if (material->opacity < 1)
        branch(waves, path, rgb_grey(1 - opacity), surface_exit(surface, -1), direction);

    const bool is_glass = material->glass > 0;
    const float fresnel = is_glass ? refract(waves, path, surface, color)
                                   : coat_reflectance(material->coat, direction, surface->shading_normal);
    if (fresnel > 0 || float4_max3(material->reflect) > 0)
        reflect(waves, path, surface, (material->reflect * (1 - fresnel) + fresnel) * opacity);

    const Rgb diffuse = is_glass ? rgb_grey(0) : path->weight * color * (1 - fresnel);
    const Rgb specular = path->weight * material->specular * opacity;
    waves->colors[path->point] +=
        path->weight * material->emit * opacity + diffuse * sky_light_on(&stage->sky_light, surface->shading_normal);
    if (float4_max3(diffuse + specular) > 0)
        waves->lit[waves->lit_count++] = (LitPoint){.diffuse = diffuse,
                                                    .specular = specular,
                                                    .origin = surface->shadow_origin,
                                                    .position = surface->position,
                                                    .normal = surface->shading_normal,
                                                    .to_eye = vec3_scale(direction, -1),
                                                    .shininess = material->shininess,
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
        if (light->kind == LIGHT_POINT) {
            const Vec3 offset = vec3_sub(light->position, lit->origin);
            const float distance = max_f(vec3_length(offset), 1e-12F);
            ray.direction = vec3_scale(offset, 1 / distance);
            ray.reach = distance * 0.9999F - light->radius;
            const Vec3 true_offset = vec3_sub(light->position, lit->position);
            falloff = 1 / max_f(vec3_dot(true_offset, true_offset), 1e-12F);
        }
        const float cosine = vec3_dot(lit->normal, ray.direction);
        if (!(cosine > 0))
            continue;
        unshadowed[count] = reflected_light(lit, ray.direction, cosine) * light->color * falloff;
        /* So faint a share is not worth a shadow ray; half of it is off by less than any display shows. */
        if (float4_max3(unshadowed[count]) < 1e-4F) {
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
            unshadowed[i] * shadow_behind(waves->stage, batch->instance[i], &rays[i], owners[i]->width);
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
    Rgb colors[RAY_BATCH_SIZE];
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
        colors[i] = texture_color(stage, &surfaces[i], arrived[i]->ray.direction, arrived[i]->width);
    for (size_t i = 0; i < hits; i++)
        shade(waves, arrived[i], &surfaces[i], colors[i]);
    for (size_t i = 0; i < stage->light_count && waves->lit_count > 0; i++)
        add_light(waves, &stage->lights[i]);
}

void tracer_trace(const Shot *shot, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    Waves waves;
    waves.stage = shot->stage;
    waves.colors = colors_out;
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
        wave_size = min_size(waves.pending_count, RAY_BATCH_SIZE);
        waves.pending_count -= wave_size;
        for (size_t i = 0; i < wave_size; i++)
            paths[i] = waves.pending[waves.pending_count + i];
    }
    for (size_t i = 0; i < count; i++) {
        const Rgb finite = float4_min(float4_max(colors_out[i], rgb_grey(0)), rgb_grey(1e15F));
        colors_out[i] = shot->tone_mapped ? tone_map(finite) : finite;
    }
}
