/* The Gaussian splats of a TLAS. They have no surface, so a kernel's queries pass through them, and these are asked
 * beside those. Any number of threads may call them. */
#pragma once

#include "accel/tlas.h"

static inline bool tlas_has_splats(const Tlas *tlas) {
    return tlas->parts[TLAS_STATIC].splat_count + tlas->parts[TLAS_DYNAMIC].splat_count > 0;
}

/* What up to RAY_BATCH_SIZE rays gather, on the side of any section plane that is kept. */
void tlas_blend_splats(const Tlas *tlas, KernelKind kind, SplatPurpose purpose, const Ray *rays, size_t count,
                       SplatBlend *blends_out);

/* The splat at which half of the ray has been stopped, if there is one, as a hit on that point of its cloud. */
Hit tlas_nearest_splat(const Tlas *tlas, KernelKind kind, Ray ray);
