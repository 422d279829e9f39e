#include "accel/kernel.h"

const char *const KERNEL_NAMES[] = {"auto", "plain", "sse4", "avx2", "avx512", "neon", NULL};

extern const Kernel kernel_plain, kernel_sse4, kernel_avx2, kernel_avx512, kernel_neon;

static const Kernel *supported_kernel(KernelKind kind) {
#ifdef __x86_64__
    const bool has_sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    const bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    const bool has_avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
    if (kind == KERNEL_SSE4 && has_sse4)
        return &kernel_sse4;
    if (kind == KERNEL_AVX2 && has_avx2)
        return &kernel_avx2;
    if (kind == KERNEL_AVX512 && has_avx2 && has_avx512)
        return &kernel_avx512;
#elif defined(__aarch64__)
    if (kind == KERNEL_NEON)
        return &kernel_neon;
#endif
    return kind == KERNEL_PLAIN ? &kernel_plain : NULL;
}

const Kernel *kernel_find(KernelKind kind) {
    if (kind != KERNEL_AUTO)
        return supported_kernel(kind);
    const Kernel *best = NULL;
    for (int candidate = KERNEL_KIND_COUNT - 1; !best; candidate--)
        best = supported_kernel((KernelKind)candidate);
    return best;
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
