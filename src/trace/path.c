#include "trace/path.h"

#include "trace/fog.h"
#include "trace/light_sample.h"
#include "trace/sampling.h"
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
typedef struct PathVertex {
    PathState *state;
    Surface surface;
    MaterialParams params;
    LobeWeights lobes;
    Rgb diffuse; /* the share that still needs the light of emitters and the sky */
    bool is_glossy, leaves_gloss;
} PathVertex;

PathState path_from_surface(Vec3 origin, Vec3 normal, SobolSequence sequence) {
    const Vec3 direction = sample_cosine_hemisphere(normal, sobol_next_2d(&sequence));
    return (PathState){.weight = rgb_grey(1),
                       .ray = {origin, direction, RAY_T_MAX},
                       .sequence = sequence,
                       .kind = PATH_FROM_DIFFUSE,
                       .pdf = max_f(vec3_dot(direction, normal), 1e-6F) / PI,
                       .spread = DIFFUSE_SPREAD};
}

static bool photons_carry(const Transport *transport, PathKind kind) {
    return transport->leaves_caustics && kind == PATH_CAUSTIC;
}

static PathKind kind_after(PathKind kind, const MaterialParams *params, Lobe lobe) {
    if (lobe == LOBE_DIFFUSE)
        return PATH_FROM_DIFFUSE;
    if (kind == PATH_FROM_CAMERA)
        return params->roughness < MIN_ROUGHNESS ? kind : PATH_BLURRED;
    return kind != PATH_BLURRED && makes_caustics(params->roughness, params->transmission > 0) ? PATH_CAUSTIC
                                                                                               : PATH_BLURRED;
}

static float scattered_share(const PathState *state, float light_density) {
    return state->pdf > 0 ? power_heuristic(state->pdf, light_density) : 1;
}

static void add_environment(const Transport *transport, PathState *state) {
    const TraceScene *world = transport->world;
    const float pdf = state->kind == PATH_FROM_CAMERA ? 0 : environment_pdf(&world->environment, state->ray.direction);
    const float left = photons_carry(transport, state->kind) ? 1 - environment_mis_weight(pdf) : 1;
    state->radiance += state->weight * (left * scattered_share(state, pdf)) *
                       sky_radiance(&world->scene->sky, world->noise, state->ray.direction, state->spread);
    state->saw_source |= state->bounces == 0;
}

static void add_emission(const Transport *transport, PathState *state, const Surface *surface, Rgb emit) {
    if (surface->material->is_bulb && state->kind != PATH_FROM_CAMERA)
        return;
    const float area_density = emitters_pdf(transport->world, surface);
    if (area_density > 0 && photons_carry(transport, state->kind))
        return;
    const float cosine = max_f(-vec3_dot(surface->normal, state->ray.direction), 1e-6F);
    state->radiance += state->weight * emit * scattered_share(state, area_density * square(state->travelled) / cosine);
    state->saw_source |= state->bounces == 0;
}

static void add_sun_discs(const Transport *transport, PathState *state, float clear_distance) {
    if (state->pdf > 0 || state->kind == PATH_FROM_CAMERA || transport->leaves_caustics)
        return;
    for (size_t i = 0; i < transport->world->own_light_count; i++) {
        const LightSample light_sample =
            sample_delta_light(&transport->world->lights[i], state->ray.origin, state->ray.origin);
        if (1 - vec3_dot(light_sample.ray.direction, state->ray.direction) < DISC_ANGLE / (2 * PI) &&
            light_sample.ray.t_max <= clear_distance)
            state->radiance += state->weight * light_sample.light * (PI / DISC_ANGLE);
    }
}

/* Each lobe is weighed against its own scattering. A highlight has none, so it is left whole. */
static Rgb reflected_at(const PathVertex *vertex, const LightSample *light_sample, float lamp_share) {
    const Surface *surface = &vertex->surface;
    const Vec3 normal = surface->shading_normal;
    const Vec3 to_eye = vec3_scale(vertex->state->ray.direction, -1);
    const Vec3 to_light = light_sample->ray.direction;
    const float cosine = vec3_dot(normal, to_light);
    if (!(cosine > 0))
        return rgb_grey(0);
    Rgb share = light_sample->pdf > 0 ? vertex->diffuse * (cosine * power_heuristic(light_sample->pdf, cosine / PI))
                                      : vertex->lobes.diffuse * cosine;
    const Material *material = surface->material;
    if (float4_max3(material->specular) > 0)
        share += material->specular *
                 (vertex->params.color[3] * highlight_toward(normal, to_eye, to_light, material->shininess));
    if (vertex->is_glossy) {
        const float alpha = square(vertex->params.roughness);
        const Vec3 facet = vec3_normalize(vec3_add(to_eye, to_light));
        const float pdf = ggx_reflection_pdf(normal, to_eye, alpha, facet);
        const float own = (light_sample->pdf > 0 ? power_heuristic(light_sample->pdf, pdf) : 1) *
                          (vertex->leaves_gloss ? 1 - lamp_share : 1);
        share += lobe_weights_at(surface, &vertex->params, vertex->state->ray.direction, facet, false).reflected *
                 (own * PI * pdf * smith_g1(alpha, cosine));
    }
    return share * light_sample->light;
}

typedef enum Source { SOURCE_EMITTERS, SOURCE_SKY, SOURCE_LIGHTS } Source;

static Rgb sample_source(const TraceScene *world, const PathVertex *vertex, Source source, size_t turn, Ray *ray_out) {
    SobolSequence *sequence = &vertex->state->sequence;
    const Vec3 origin = vertex->surface.shadow_origin;
    LightSample light_sample;
    if (source == SOURCE_LIGHTS) {
        const size_t count = world->own_light_count;
        const float stride = (float)count / (float)min_size(count, LIGHTS_A_HIT);
        const size_t index =
            count <= LIGHTS_A_HIT ? turn : (size_t)(((float)turn + sobol_hashed_1d(sequence, 2)) * stride);
        light_sample = sample_delta_light(&world->lights[min_size(index, count - 1)], origin, vertex->surface.position);
        light_sample.light *= stride;
    } else if (float4_max3(vertex->diffuse + vertex->surface.material->specular) == 0 && !vertex->is_glossy) {
        return rgb_grey(0);
    } else if (source == SOURCE_SKY) {
        light_sample = sample_environment(world, sobol_next_2d(sequence), origin);
    } else {
        const EmitterPoint emitter = emitters_sample_2d(world, sobol_next_2d(sequence));
        light_sample = sample_emitter(&emitter, origin);
    }
    *ray_out = light_sample.ray;
    return reflected_at(vertex, &light_sample, source == SOURCE_SKY ? environment_mis_weight(light_sample.pdf) : 1);
}

static void light_vertices(const TraceScene *world, const PathVertex *vertices, size_t count, Source source,
                           size_t turn) {
    Shadows shadows;
    uint8_t owners[RAY_BATCH_SIZE];
    size_t lit = 0;
    shadows.count = 0;
    for (const PathVertex *vertex = vertices; vertex < vertices + count; vertex++) {
        Ray ray = {0};
        const Rgb light = sample_source(world, vertex, source, turn, &ray);
        if (!(float4_max3(light) > 0))
            continue;
        shadows_add(&shadows, ray, vertex->state->weight * light, vertex->state->width, true);
        owners[lit++] = (uint8_t)(vertex - vertices);
    }
    shadows_cast(world, &shadows);
    for (size_t i = 0; i < lit; i++)
        vertices[owners[i]].state->radiance += shadows.lights[i];
}

static void arrive(const Transport *transport, PathState *state, Hit hit, PathVertex *vertex) {
    const TraceScene *world = transport->world;
    const Surface *surface = &vertex->surface;
    const MaterialParams *params = &vertex->params;
    state->travelled += hit.distance;
    state->width += state->spread * hit.distance;
    if (state->kind == PATH_FROM_CAMERA && world->scene->fog.density > 0)
        state->radiance += fog_along(world, hit.distance, &state->weight);
    vertex->state = state;
    surface_at(world, &state->ray, hit, &vertex->surface);
    vertex->params = material_params_at(world, surface, state->ray.direction, state->width);
    vertex->lobes = lobe_weights_at(surface, params, state->ray.direction, surface->shading_normal, state->in_glass);
    vertex->diffuse = vertex->lobes.diffuse;
    vertex->is_glossy = is_glossy(params) && float4_max3(vertex->lobes.reflected) > 0;
    vertex->leaves_gloss = photons_carry(transport, kind_after(state->kind, params, LOBE_REFLECTED));
    if (float4_max3(params->emit) > 0)
        add_emission(transport, state, surface, params->emit);
    Rgb stored = {0};
    if (transport->store && float4_max3(vertex->diffuse) > 0 &&
        light_store_at(transport->store, world, surface, &stored)) {
        state->radiance += state->weight * vertex->diffuse * stored;
        vertex->diffuse = rgb_grey(0);
    }
}

static bool depart(const PathVertex *vertex) {
    PathState *state = vertex->state;
    const LobeWeights *lobes = &vertex->lobes;
    if (float4_max3(vertex->diffuse + lobes->reflected + lobes->refracted + lobes->straight) == 0)
        return false;
    const Scatter next = scatter_from(&vertex->surface, &vertex->params, state->ray.direction, state->in_glass,
                                      float4_max3(vertex->diffuse) > 0, &state->sequence);
    state->weight *= next.weight;
    state->ray = next.ray;
    if (next.lobe != LOBE_STRAIGHT) {
        state->kind = kind_after(state->kind, &vertex->params, next.lobe);
        state->pdf = next.pdf;
        state->travelled = 0;
        state->spread =
            next.lobe == LOBE_DIFFUSE ? DIFFUSE_SPREAD : state->spread + vertex->surface.curvature * state->width;
    }
    if (next.lobe == LOBE_REFRACTED)
        state->in_glass = !is_leaving_glass(&vertex->surface, state->in_glass);
    return ++state->bounces < MOST_SCATTERINGS && russian_roulette(&state->weight, &state->sequence);
}

/* Returns how many go on, which it moves to the front. */
static size_t run_wave(const Transport *transport, PathState **paths, size_t count) {
    const TraceScene *world = transport->world;
    RayBatch batch;
    batch.count = 0;
    for (size_t i = 0; i < count; i++)
        ray_batch_add(&batch, paths[i]->ray);
    world->kernel->nearest(&world->tlas, &batch);
    PathVertex vertices[RAY_BATCH_SIZE];
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        const bool escapes = batch.instance[i] == NO_INSTANCE;
        add_sun_discs(transport, paths[i], escapes ? RAY_T_MAX : batch.distance[i]);
        if (escapes)
            add_environment(transport, paths[i]);
        else
            arrive(transport, paths[i], ray_batch_hit(&batch, i), &vertices[hits++]);
    }
    if (world->emitters.count > 0)
        light_vertices(world, vertices, hits, SOURCE_EMITTERS, 0);
    if (world->environment.rows > 0)
        light_vertices(world, vertices, hits, SOURCE_SKY, 0);
    for (size_t turn = 0; turn < min_size(world->own_light_count, LIGHTS_A_HIT); turn++)
        light_vertices(world, vertices, hits, SOURCE_LIGHTS, turn);
    size_t left = 0;
    for (size_t i = 0; i < hits; i++)
        if (depart(&vertices[i]))
            paths[left++] = vertices[i].state;
    return left;
}

void paths_follow(const Transport *transport, PathState *paths, size_t count) {
    PathState *going[RAY_BATCH_SIZE];
    for (size_t i = 0; i < count; i++)
        going[i] = &paths[i];
    for (size_t left = count; left > 0;)
        left = run_wave(transport, going, left);
    for (size_t i = 0; i < count; i++)
        paths[i].radiance = radiance_bounded(paths[i].radiance);
}

void paths_trace(const TraceContext *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    PathState paths[RAY_BATCH_SIZE];
    for (uint32_t turn = 0; turn < PATHS_A_POINT; turn++) {
        for (size_t i = 0; i < count; i++) {
            const SobolSequence sequence = {hash_pair(bits_of_float(points[i].x), bits_of_float(points[i].y)), turn, 0};
            paths[i] = path_from_camera(&context->camera, points[i], footprint, sequence);
        }
        paths_follow(&(Transport){.world = context->world}, paths, count);
        for (size_t i = 0; i < count; i++)
            colors_out[i] = (turn ? colors_out[i] : rgb_grey(0)) + paths[i].radiance / (float)PATHS_A_POINT;
    }
    for (size_t i = 0; i < count; i++)
        colors_out[i] = display_color(context, colors_out[i]);
}
