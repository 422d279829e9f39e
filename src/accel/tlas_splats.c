#include "accel/tlas_splats.h"

#include "accel/section_plane.h"

void tlas_blend_splats(const Tlas *tlas, KernelKind kind, SplatPurpose purpose, const Ray *rays, size_t count,
                       SplatBlend *blends_out) {
    const SplatQuery query = {tlas->splats,
                              tlas->parts[TLAS_STATIC].splat_count + tlas->parts[TLAS_DYNAMIC].splat_count, purpose};
    SplatBlender *const blend = splat_blender_for(kind);
    if (!tlas->section) {
        blend(&query, rays, count, blends_out);
        return;
    }
    Ray clipped[RAY_BATCH_SIZE];
    float skipped[RAY_BATCH_SIZE];
    for (size_t i = 0; i < count; i++) {
        clipped[i] = rays[i];
        skipped[i] = section_clip_ray(tlas->section, &clipped[i]);
    }
    blend(&query, clipped, count, blends_out);
    for (size_t i = 0; i < count; i++)
        blends_out[i].median.distance += skipped[i];
}

Hit tlas_nearest_splat(const Tlas *tlas, KernelKind kind, Ray ray) {
    SplatBlend blend;
    tlas_blend_splats(tlas, kind, SPLATS_FOR_PICKING, &ray, 1, &blend);
    return blend.median;
}
