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
    return is_pane(surface) ? pane : rgb(sqrtf(pane[0]), sqrtf(pane[1]), sqrtf(pane[2]));
}

static Rgb transmittance(const Stage *stage, Ray ray, float width, bool has_caustics) {
    Rgb passed = rgb_grey(1);
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
        const Hit hit = kernel_nearest_one(stage->kernel, &stage->world, ray);
        if (hit.instance == NO_INSTANCE)
            return passed;
        if (!material_passes_light(stage_material_at(stage, hit.instance, hit.triangle)))
            break;
        Surface surface;
        surface_at(stage, &ray, hit, &surface);
        passed *= passed_by(stage, &surface, ray.direction, width, has_caustics);
        if (float4_max3(passed) == 0)
            break;
        ray.origin = surface_exit(&surface, -1);
        ray.reach -= hit.distance;
    }
    return rgb_grey(0);
}

void shadows_cast(const Stage *stage, Shadows *shadows) {
    RayBatch batch;
    batch.count = 0;
    for (size_t i = 0; i < shadows->count; i++)
        ray_batch_add(&batch, shadows->rays[i]);
    stage->kernel->any(&stage->world, &batch);
    for (size_t i = 0; i < shadows->count; i++) {
        if (batch.instance[i] == NO_INSTANCE)
            continue;
        const bool passes = material_passes_light(stage_material_at(stage, batch.instance[i], batch.triangle[i]));
        shadows->lights[i] *=
            passes ? transmittance(stage, shadows->rays[i], shadows->widths[i], shadows->has_caustics[i]) : rgb_grey(0);
    }
}
