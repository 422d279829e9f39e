#include "trace/shadow.h"

#include "trace/glass.h"
#include "trace/texture.h"

enum { MAX_LAYERS = 16 };

/* A solid's two faces share a pane's loss and tint. That is exact for a slab, and gives a ball a dark rim. */
static Rgb passed_by(const Stage *stage, const Surface *surface, Vec3 direction, float width) {
    const Finish finish = finish_at(stage, surface, direction, width);
    const Rgb through_holes = rgb_grey(1 - finish.color[3]);
    if (finish.clarity == 0)
        return through_holes;
    const float reflectance = pane_reflectance(direction, surface->shading_normal, surface->material->glass);
    const Rgb pane = through_holes + finish.color * (finish.clarity * (1 - reflectance));
    return is_pane(surface) ? pane : rgb(sqrtf(pane[0]), sqrtf(pane[1]), sqrtf(pane[2]));
}

Rgb shadow_transmittance(const Stage *stage, Ray ray, float width) {
    Rgb passed = rgb_grey(1);
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
        const Hit hit = stage->kernel->nearest_one(&stage->world, ray);
        if (hit.instance == NO_INSTANCE)
            return passed;
        if (!material_passes_light(stage_material_at(stage, hit.instance, hit.triangle)))
            break;
        Surface surface;
        surface_at(stage, &ray, hit, &surface);
        passed *= passed_by(stage, &surface, ray.direction, width);
        if (float4_max3(passed) == 0)
            break;
        ray.origin = surface_exit(&surface, -1);
        ray.reach -= hit.distance;
    }
    return rgb_grey(0);
}
