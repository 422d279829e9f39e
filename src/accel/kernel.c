#include "accel/kernel.h"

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
    return ray_batch_hit(&batch, 0);
}
