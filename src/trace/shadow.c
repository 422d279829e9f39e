#include "trace/shadow.h"

#include "trace/glass.h"
#include "trace/texture.h"

enum { MAX_LAYERS = 16 };

/* A solid's two faces share a pane's loss and tint. That is exact for a slab, and gives a ball a dark rim. */
static Rgb passed_by(const TraceScene *world, const Surface *surface, Vec3 direction, float width, bool has_caustics) {
    const MaterialParams params = material_params_at(world, surface, direction, width);
    const Rgb through_holes = rgb_grey(1 - params.color[3]);
    if (params.transmission == 0 || (has_caustics && !is_pane(surface)))
        return through_holes;
    const float reflectance = pane_reflectance(direction, surface->shading_normal, surface->material->glass);
    const Rgb pane = through_holes + params.color * (params.transmission * (1 - reflectance));
    return is_pane(surface) ? pane : float4_sqrt(pane);
}

static void trace_set(const TraceScene *world, const Shadows *shadows, uint64_t set, KernelQuery *query,
                      RayBatch *batch_out) {
    batch_out->count = 0;
    for (; set; set &= set - 1)
        ray_batch_add(batch_out, shadows->rays[__builtin_ctzll(set)]);
    query(&world->tlas, batch_out);
}

/* Takes the rays through one more surface each, and returns those that have farther to go. */
static uint64_t pass_layer(const TraceScene *world, Shadows *shadows, uint64_t set) {
    RayBatch batch;
    trace_set(world, shadows, set, world->kernel->nearest, &batch);
    uint64_t going = 0;
    for (size_t slot = 0; slot < batch.count; slot++, set &= set - 1) {
        const int i = __builtin_ctzll(set);
        Ray *ray = &shadows->rays[i];
        if (batch.instance[slot] == NO_INSTANCE)
            continue;
        if (!material_passes_light(trace_scene_material_at(world, batch.instance[slot], batch.triangle[slot]))) {
            shadows->lights[i] = rgb_grey(0);
            continue;
        }
        Surface surface;
        surface_at(world, ray, ray_batch_hit(&batch, slot), &surface);
        shadows->lights[i] *= passed_by(world, &surface, ray->direction, shadows->widths[i], shadows->has_caustics[i]);
        ray->origin = surface_exit(&surface, -1);
        ray->t_max -= batch.distance[slot];
        going |= (uint64_t)(float4_max3(shadows->lights[i]) > 0) << i;
    }
    return going;
}

void shadows_filter(const TraceScene *world, Shadows *shadows, uint64_t translucent) {
    for (int layer = 0; layer < MAX_LAYERS && translucent; layer++)
        translucent = pass_layer(world, shadows, translucent);
    for (; translucent; translucent &= translucent - 1)
        shadows->lights[__builtin_ctzll(translucent)] = rgb_grey(0);
}

uint64_t shadows_block(const TraceScene *world, Shadows *shadows) {
    if (shadows->count == 0)
        return 0;
    RayBatch batch;
    trace_set(world, shadows, shadows_all(shadows), world->kernel->any, &batch);
    uint64_t hits = 0;
    for (size_t i = 0; i < batch.count; i++)
        hits |= (uint64_t)(batch.instance[i] != NO_INSTANCE) << i;
    uint64_t translucent = 0;
    for (; hits; hits &= hits - 1) {
        const int i = __builtin_ctzll(hits);
        const bool passes = material_passes_light(trace_scene_material_at(world, batch.instance[i], batch.triangle[i]));
        shadows->lights[i] *= (float)passes;
        translucent |= (uint64_t)passes << i;
    }
    return translucent;
}
