/* The triangles and rays that both tracers get. */
#pragma once

#include "accel/kernel.h"
#include "support/export.h"

typedef enum RayKind { RAYS_CAMERA, RAYS_SHADOW, RAYS_SCATTERED, RAY_KIND_COUNT } RayKind;

/* Full batches. Each tracer copies from them into its own structures, inside the timed part. */
typedef struct Workload {
    RayKind kind;
    RayBatch *batches;
    size_t count;
} Workload;

/* Fetches the batch that comes next meanwhile, so that neither tracer is timed on waiting for its input. */
static inline const RayBatch *workload_batch(const Workload *workload, size_t index, size_t step) {
    const char *next = (const char *)&workload->batches[min_size(index + step, workload->count)];
    for (size_t offset = 0; offset < offsetof(RayBatch, u); offset += CACHE_LINE)
        __builtin_prefetch(next + offset);
    return &workload->batches[index];
}

/* Every triangle of a model file, placed, about the origin. export_free releases it. */
Export triangles_of_file(const char *path);

/* Two views at 1280x768, one from outside and one from the middle, in blocks of 8x8 points. Then, from each hit in the
 * same order, a ray to a lamp and a ray scattered by Lambert's law. */
void workloads_create(const Export *mesh, const Tlas *tlas, Workload workloads_out[RAY_KIND_COUNT]);
