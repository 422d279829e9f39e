#include "accel/section_plane.h"

/* A batch's rays, with what was changed to keep each on its side. */
typedef struct ClippedRays {
    RayBatch batch;
    float skipped[RAY_BATCH_SIZE];
    uint32_t caps[RAY_BATCH_SIZE];
} ClippedRays;

static Tlas half_of(const Tlas *tlas, bool keeps_planes) {
    Tlas half = *tlas;
    for (int part = 0; part < TLAS_PART_COUNT; part++)
        if (keeps_planes)
            half.parts[part].bvh.root = BVH_NONE;
        else
            half.parts[part].plane_count = 0;
    return half;
}

float section_clip_ray(const SectionPlane *plane, Ray *ray) {
    const float height = vec3_dot(ray->origin, plane->normal) - plane->offset;
    const float climb = vec3_dot(ray->direction, plane->normal);
    const float to_plane = -height / climb;
    const bool enters = height > 0 && climb < 0 && to_plane < ray->t_max;
    const float skipped = enters ? to_plane : 0;
    ray->origin = vec3_along(ray->origin, ray->direction, skipped);
    if (height > 0)
        ray->t_max = enters ? ray->t_max - to_plane : 0;
    else if (climb > 0)
        ray->t_max = min_f(ray->t_max, to_plane);
    return skipped;
}

static void clip_rays(const SectionPlane *plane, const RayBatch *whole, ClippedRays *clipped) {
    clipped->batch.count = 0;
    for (size_t i = 0; i < whole->count; i++) {
        Ray ray = {{whole->origin[0][i], whole->origin[1][i], whole->origin[2][i]},
                   {whole->direction[0][i], whole->direction[1][i], whole->direction[2][i]},
                   whole->distance[i]};
        clipped->skipped[i] = section_clip_ray(plane, &ray);
        clipped->caps[i] = clipped->skipped[i] > 0 ? plane->test_cap(plane->context, ray.origin) : NO_CAP;
        ray.t_max = clipped->caps[i] == NO_CAP ? ray.t_max : 0;
        ray_batch_add(&clipped->batch, ray);
    }
}

/* First the planes, which shorten the rays, and then the rest. */
static void trace(const Tlas *tlas, RayBatch *batch, KernelQuery *query) {
    const Tlas planes = half_of(tlas, true);
    const Tlas rest = half_of(tlas, false);
    ClippedRays clipped;
    tlas->section->kernel->nearest(&planes, batch);
    clip_rays(tlas->section, batch, &clipped);
    query(&rest, &clipped.batch);
    for (size_t i = 0; i < batch->count; i++) {
        const bool is_cap = clipped.caps[i] != NO_CAP;
        if (!is_cap && clipped.batch.instance[i] == NO_INSTANCE)
            continue;
        const Hit hit = is_cap ? (Hit){tlas->section->cap, 0, clipped.caps[i], 0, 0} : ray_batch_hit(&clipped.batch, i);
        batch->instance[i] = hit.instance;
        batch->distance[i] = clipped.skipped[i] + hit.distance;
        batch->triangle[i] = hit.triangle;
        batch->u[i] = hit.u;
        batch->v[i] = hit.v;
    }
}

static void trace_nearest(const Tlas *tlas, RayBatch *batch) {
    trace(tlas, batch, tlas->section->kernel->nearest);
}

static void trace_any(const Tlas *tlas, RayBatch *batch) {
    trace(tlas, batch, tlas->section->kernel->any);
}

Kernel section_kernel(const Kernel *kernel) {
    Kernel clipping = *kernel;
    clipping.nearest = trace_nearest;
    clipping.any = trace_any;
    return clipping;
}
