#include "accel/kernel.h"

const char *const KERNEL_NAMES[] = {"auto", "plain", "sse4", "avx2", "avx512", NULL};

extern const Kernel kernel_plain, kernel_sse4, kernel_avx2, kernel_avx512;

static const Kernel *supported_kernel(KernelKind kind) {
#ifdef __x86_64__
    const bool has_sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    const bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi");
    const bool has_avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
    if (kind == KERNEL_SSE4 && has_sse4)
        return &kernel_sse4;
    if (kind == KERNEL_AVX2 && has_avx2)
        return &kernel_avx2;
    if (kind == KERNEL_AVX512 && has_avx2 && has_avx512)
        return &kernel_avx512;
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
