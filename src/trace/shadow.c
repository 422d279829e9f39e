#include "trace/shadow.h"

#include "trace/glass.h"
#include "trace/texture.h"

enum { MAX_LAYERS = 16 };

/* A solid's two faces share a pane's loss and tint. That is exact for a slab, and gives a ball a dark rim. */
static Rgb passed_by(const Stage *stage, const Surface *surface, Vec3 direction, float width, bool has_caustics) {
    const Finish finish = finish_at(stage, surface, direction, width);
    const Rgb through_holes = rgb_grey(1 - finish.color[3]);
    if (finish.clarity == 0 || (has_caustics && !is_pane(surface)))
        return through_holes;
    const float reflectance = pane_reflectance(direction, surface->shading_normal, surface->material->glass);
    const Rgb pane = through_holes + finish.color * (finish.clarity * (1 - reflectance));
    return is_pane(surface) ? pane : float4_sqrt(pane);
}

static void trace_set(const Stage *stage, const Shadows *shadows, uint64_t set, KernelQuery *query,
                      RayBatch *batch_out) {
    batch_out->count = 0;
    for (; set; set &= set - 1)
        ray_batch_add(batch_out, shadows->rays[__builtin_ctzll(set)]);
    query(&stage->world, batch_out);
}

/* Takes the rays through one more surface each, and returns those that have farther to go. */
static uint64_t pass_layer(const Stage *stage, Shadows *shadows, uint64_t set) {
    RayBatch batch;
    trace_set(stage, shadows, set, stage->kernel->nearest, &batch);
    uint64_t going = 0;
    for (size_t slot = 0; slot < batch.count; slot++, set &= set - 1) {
        const int i = __builtin_ctzll(set);
        Ray *ray = &shadows->rays[i];
        if (batch.instance[slot] == NO_INSTANCE)
            continue;
        if (!material_passes_light(stage_material_at(stage, batch.instance[slot], batch.triangle[slot]))) {
            shadows->lights[i] = rgb_grey(0);
            continue;
        }
        Surface surface;
        surface_at(stage, ray, ray_batch_hit(&batch, slot), &surface);
        shadows->lights[i] *= passed_by(stage, &surface, ray->direction, shadows->widths[i], shadows->has_caustics[i]);
        ray->origin = surface_exit(&surface, -1);
        ray->reach -= batch.distance[slot];
        going |= (uint64_t)(float4_max3(shadows->lights[i]) > 0) << i;
    }
    return going;
}

void shadows_filter(const Stage *stage, Shadows *shadows, uint64_t veiled) {
    for (int layer = 0; layer < MAX_LAYERS && veiled; layer++)
        veiled = pass_layer(stage, shadows, veiled);
    for (; veiled; veiled &= veiled - 1)
        shadows->lights[__builtin_ctzll(veiled)] = rgb_grey(0);
}

uint64_t shadows_block(const Stage *stage, Shadows *shadows) {
    if (shadows->count == 0)
        return 0;
    RayBatch batch;
    trace_set(stage, shadows, shadows_all(shadows), stage->kernel->any, &batch);
    uint64_t hits = 0;
    for (size_t i = 0; i < batch.count; i++)
        hits |= (uint64_t)(batch.instance[i] != NO_INSTANCE) << i;
    uint64_t veiled = 0;
    for (; hits; hits &= hits - 1) {
        const int i = __builtin_ctzll(hits);
        const bool passes = material_passes_light(stage_material_at(stage, batch.instance[i], batch.triangle[i]));
        shadows->lights[i] *= (float)passes;
        veiled |= (uint64_t)passes << i;
    }
    return veiled;
}
