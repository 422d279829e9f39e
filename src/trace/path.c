#include "trace/path.h"

#include "trace/arrival.h"
#include "trace/directions.h"
#include "trace/fog.h"
#include "trace/scatter.h"
#include "trace/shadow.h"

enum {
    LIGHTS_A_HIT = 4, /* of the suns and points; where there are more, each hit takes some by chance */
    PATHS_A_POINT = 4,
};

/* Radians. After a diffuse bounce, textures need no detail. */
static const float DIFFUSE_SPREAD = 0.1F;

/* No path could find a sun or a point through glass, so there each is a disc of this solid angle, 2.5 degrees in radius
 * (Kaplanyan and Dachsbacher, "Path Space Regularization", 2013). */
static const float DISC_ANGLE = 0.006F;

/* A hit that samples lights. */
typedef struct Vertex {
    Walker *walker;
    Surface surface;
    Finish finish;
    Shares shares;
    Rgb diffuse; /* the share that still needs the light of emitters and the sky */
    bool is_glossy, leaves_gloss;
} Vertex;

Walker walker_from_surface(Vec3 origin, Vec3 normal, Dice dice) {
    const Vec3 direction = cosine_direction(normal, dice_pair(&dice));
    return (Walker){.weight = rgb_grey(1),
                    .ray = {origin, direction, RAY_ENDLESS},
                    .dice = dice,
                    .route = ROUTE_FROM_DIFFUSE,
                    .density = max_f(vec3_dot(direction, normal), 1e-6F) / PI,
                    .spread = DIFFUSE_SPREAD};
}

static bool photons_carry(const Transport *transport, Route route) {
    return transport->leaves_caustics && route == ROUTE_CAUSTIC;
}

static Route route_after(Route route, const Finish *finish, Lobe lobe) {
    if (lobe == LOBE_DIFFUSE)
        return ROUTE_FROM_DIFFUSE;
    if (route == ROUTE_FROM_EYE)
        return finish->roughness < LEAST_ROUGHNESS ? route : ROUTE_BLURRED;
    return route != ROUTE_BLURRED && makes_caustics(finish->roughness, finish->clarity > 0) ? ROUTE_CAUSTIC
                                                                                            : ROUTE_BLURRED;
}

static float scattered_share(const Walker *walker, float light_density) {
    return walker->density > 0 ? share_by_density(walker->density, light_density) : 1;
}

static void see_sky(const Transport *transport, Walker *walker) {
    const Stage *stage = transport->stage;
    const float density =
        walker->route == ROUTE_FROM_EYE ? 0 : sky_peaks_density(&stage->sky_peaks, walker->ray.direction);
    const float left = photons_carry(transport, walker->route) ? 1 - sky_peak_share(density) : 1;
    walker->radiance += walker->weight * (left * scattered_share(walker, density)) *
                        sky_radiance(&stage->scene->sky, stage->noise, walker->ray.direction, walker->spread);
    walker->saw_source |= walker->bounces == 0;
}

static void see_glow(const Transport *transport, Walker *walker, const Surface *surface, Rgb emit) {
    if (surface->material->is_bulb && walker->route != ROUTE_FROM_EYE)
        return;
    const float area_density = emitters_density(transport->stage, surface);
    if (area_density > 0 && photons_carry(transport, walker->route))
        return;
    const float cosine = max_f(-vec3_dot(surface->normal, walker->ray.direction), 1e-6F);
    walker->radiance +=
        walker->weight * emit * scattered_share(walker, area_density * square(walker->travelled) / cosine);
    walker->saw_source |= walker->bounces == 0;
}

static void see_discs(const Transport *transport, Walker *walker, float clear_distance) {
    if (walker->density > 0 || walker->route == ROUTE_FROM_EYE || transport->leaves_caustics)
        return;
    for (size_t i = 0; i < transport->stage->own_light_count; i++) {
        const Arrival arrival =
            arrival_from_light(&transport->stage->lights[i], walker->ray.origin, walker->ray.origin);
        if (1 - vec3_dot(arrival.ray.direction, walker->ray.direction) < DISC_ANGLE / (2 * PI) &&
            arrival.ray.reach <= clear_distance)
            walker->radiance += walker->weight * arrival.light * (PI / DISC_ANGLE);
    }
}

/* Each lobe is weighed against its own scattering. A highlight has none, so it is left whole. */
static Rgb reflected_at(const Vertex *vertex, const Arrival *arrival, float lamp_share) {
    const Surface *surface = &vertex->surface;
    const Vec3 normal = surface->shading_normal;
    const Vec3 to_eye = vec3_scale(vertex->walker->ray.direction, -1);
    const Vec3 to_light = arrival->ray.direction;
    const float cosine = vec3_dot(normal, to_light);
    if (!(cosine > 0))
        return rgb_grey(0);
    Rgb share = arrival->density > 0 ? vertex->diffuse * (cosine * share_by_density(arrival->density, cosine / PI))
                                     : vertex->shares.diffuse * cosine;
    const Material *material = surface->material;
    if (float4_max3(material->specular) > 0)
        share += material->specular *
                 (vertex->finish.color[3] * highlight_toward(normal, to_eye, to_light, material->shininess));
    if (vertex->is_glossy) {
        const float alpha = square(vertex->finish.roughness);
        const Vec3 facet = vec3_normalize(vec3_add(to_eye, to_light));
        const float density = facet_density(normal, to_eye, alpha, facet);
        const float own = (arrival->density > 0 ? share_by_density(arrival->density, density) : 1) *
                          (vertex->leaves_gloss ? 1 - lamp_share : 1);
        share += shares_at(surface, &vertex->finish, vertex->walker->ray.direction, facet, false).mirrored *
                 (own * PI * density * facets_unmasked(alpha, cosine));
    }
    return share * arrival->light;
}

typedef enum Source { SOURCE_EMITTERS, SOURCE_SKY, SOURCE_LIGHTS } Source;

static Rgb sample_source(const Stage *stage, const Vertex *vertex, Source source, size_t turn, Ray *ray_out) {
    Dice *dice = &vertex->walker->dice;
    const Vec3 origin = vertex->surface.shadow_origin;
    Arrival arrival;
    if (source == SOURCE_LIGHTS) {
        const size_t count = stage->own_light_count;
        const float stride = (float)count / (float)min_size(count, LIGHTS_A_HIT);
        const size_t index = count <= LIGHTS_A_HIT ? turn : (size_t)(((float)turn + dice_chance(dice, 2)) * stride);
        arrival = arrival_from_light(&stage->lights[min_size(index, count - 1)], origin, vertex->surface.position);
        arrival.light *= stride;
    } else if (float4_max3(vertex->diffuse + vertex->surface.material->specular) == 0 && !vertex->is_glossy) {
        return rgb_grey(0);
    } else if (source == SOURCE_SKY) {
        arrival = arrival_from_sky(stage, dice_pair(dice), origin);
    } else {
        const Glow glow = emitters_pick_evenly(stage, dice_pair(dice));
        arrival = arrival_from_glow(&glow, origin);
    }
    *ray_out = arrival.ray;
    return reflected_at(vertex, &arrival, source == SOURCE_SKY ? sky_peak_share(arrival.density) : 1);
}

static void light_vertices(const Stage *stage, const Vertex *vertices, size_t count, Source source, size_t turn) {
    Shadows shadows;
    uint8_t owners[RAY_BATCH_SIZE];
    size_t lit = 0;
    shadows.count = 0;
    for (const Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        Ray ray = {0};
        const Rgb light = sample_source(stage, vertex, source, turn, &ray);
        if (!(float4_max3(light) > 0))
            continue;
        shadows_add(&shadows, ray, vertex->walker->weight * light, vertex->walker->width, true);
        owners[lit++] = (uint8_t)(vertex - vertices);
    }
    shadows_cast(stage, &shadows);
    for (size_t i = 0; i < lit; i++)
        vertices[owners[i]].walker->radiance += shadows.lights[i];
}

static void arrive(const Transport *transport, Walker *walker, Hit hit, Vertex *vertex) {
    const Stage *stage = transport->stage;
    const Surface *surface = &vertex->surface;
    const Finish *finish = &vertex->finish;
    walker->travelled += hit.distance;
    walker->width += walker->spread * hit.distance;
    if (walker->route == ROUTE_FROM_EYE && stage->scene->fog.density > 0)
        walker->radiance += fog_along(stage, hit.distance, &walker->weight);
    vertex->walker = walker;
    surface_at(stage, &walker->ray, hit, &vertex->surface);
    vertex->finish = finish_at(stage, surface, walker->ray.direction, walker->width);
    vertex->shares = shares_at(surface, finish, walker->ray.direction, surface->shading_normal, walker->in_glass);
    vertex->diffuse = vertex->shares.diffuse;
    vertex->is_glossy = is_glossy(finish) && float4_max3(vertex->shares.mirrored) > 0;
    vertex->leaves_gloss = photons_carry(transport, route_after(walker->route, finish, LOBE_MIRRORED));
    if (float4_max3(finish->emit) > 0)
        see_glow(transport, walker, surface, finish->emit);
    Rgb stored = {0};
    if (transport->store && float4_max3(vertex->diffuse) > 0 &&
        light_store_at(transport->store, stage, surface, &stored)) {
        walker->radiance += walker->weight * vertex->diffuse * stored;
        vertex->diffuse = rgb_grey(0);
    }
}

static bool depart(const Vertex *vertex) {
    Walker *walker = vertex->walker;
    const Shares *shares = &vertex->shares;
    if (float4_max3(vertex->diffuse + shares->mirrored + shares->bent + shares->straight) == 0)
        return false;
    const Scatter next = scatter_from(&vertex->surface, &vertex->finish, walker->ray.direction, walker->in_glass,
                                      float4_max3(vertex->diffuse) > 0, &walker->dice);
    walker->weight *= next.weight;
    walker->ray = next.ray;
    if (next.lobe != LOBE_STRAIGHT) {
        walker->route = route_after(walker->route, &vertex->finish, next.lobe);
        walker->density = next.density;
        walker->travelled = 0;
        walker->spread =
            next.lobe == LOBE_DIFFUSE ? DIFFUSE_SPREAD : walker->spread + vertex->surface.curvature * walker->width;
    }
    if (next.lobe == LOBE_BENT)
        walker->in_glass = !is_leaving_glass(&vertex->surface, walker->in_glass);
    return ++walker->bounces < MOST_SCATTERINGS && survives(&walker->weight, &walker->dice);
}

/* Returns how many go on, which it moves to the front. */
static size_t run_wave(const Transport *transport, Walker **walkers, size_t count) {
    const Stage *stage = transport->stage;
    RayBatch batch;
    batch.count = 0;
    for (size_t i = 0; i < count; i++)
        ray_batch_add(&batch, walkers[i]->ray);
    stage->kernel->nearest(&stage->world, &batch);
    Vertex vertices[RAY_BATCH_SIZE];
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        const bool escapes = batch.instance[i] == NO_INSTANCE;
        see_discs(transport, walkers[i], escapes ? RAY_ENDLESS : batch.distance[i]);
        if (escapes)
            see_sky(transport, walkers[i]);
        else
            arrive(transport, walkers[i], ray_batch_hit(&batch, i), &vertices[hits++]);
    }
    if (stage->emitters.count > 0)
        light_vertices(stage, vertices, hits, SOURCE_EMITTERS, 0);
    if (stage->sky_peaks.rows > 0)
        light_vertices(stage, vertices, hits, SOURCE_SKY, 0);
    for (size_t turn = 0; turn < min_size(stage->own_light_count, LIGHTS_A_HIT); turn++)
        light_vertices(stage, vertices, hits, SOURCE_LIGHTS, turn);
    size_t left = 0;
    for (size_t i = 0; i < hits; i++)
        if (depart(&vertices[i]))
            walkers[left++] = vertices[i].walker;
    return left;
}

void paths_follow(const Transport *transport, Walker *walkers, size_t count) {
    Walker *going[RAY_BATCH_SIZE];
    for (size_t i = 0; i < count; i++)
        going[i] = &walkers[i];
    for (size_t left = count; left > 0;)
        left = run_wave(transport, going, left);
    for (size_t i = 0; i < count; i++)
        walkers[i].radiance = radiance_bounded(walkers[i].radiance);
}

void paths_trace(const Shot *shot, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    Walker walkers[RAY_BATCH_SIZE];
    for (uint32_t turn = 0; turn < PATHS_A_POINT; turn++) {
        for (size_t i = 0; i < count; i++) {
            const Dice dice = {hash_pair(bits_of_float(points[i].x), bits_of_float(points[i].y)), turn, 0};
            walkers[i] = walker_from_eye(&shot->lens, points[i], footprint, dice);
        }
        paths_follow(&(Transport){.stage = shot->stage}, walkers, count);
        for (size_t i = 0; i < count; i++)
            colors_out[i] = (turn ? colors_out[i] : rgb_grey(0)) + walkers[i].radiance / (float)PATHS_A_POINT;
    }
    for (size_t i = 0; i < count; i++)
        colors_out[i] = shot_displayed(shot, colors_out[i]);
}
