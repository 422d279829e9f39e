#include "accel/kernel.h"

#include "accel/tlas_splats.h"

extern const Kernel KERNEL_COPIES(kernel);

const Kernel *kernel_find(KernelKind kind) {
    static const Kernel *const KERNELS[] = KERNEL_TABLE(kernel);
    return KERNELS[kernel_kind_resolve(kind)];
}

Hit kernel_nearest_one(const Kernel *kernel, const Tlas *tlas, Ray ray) {
    RayBatch batch;
    batch.count = 0;
    batch.triangle[0] = 0;
    batch.u[0] = batch.v[0] = 0;
    ray_batch_add(&batch, ray);
    kernel->nearest(tlas, &batch);
    const Hit hit = ray_batch_hit(&batch, 0);
    ray.t_max = hit.distance;
    const Hit splat = tlas_has_splats(tlas) ? tlas_nearest_splat(tlas, kernel->kind, ray) : hit;
    return splat.instance == NO_INSTANCE ? hit : splat;
}
