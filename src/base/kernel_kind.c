#include "base/kernel_kind.h"

#include <stdbool.h>
#include <stddef.h>

const char *const KERNEL_NAMES[] = {"auto", "plain", "sse4", "avx2", "avx512", "neon", NULL};

static bool is_supported(KernelKind kind) {
#ifdef HAVE_X86_KERNELS
    const bool has_sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    const bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    const bool has_avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
    if ((kind == KERNEL_SSE4 && has_sse4) || (kind == KERNEL_AVX2 && has_avx2) ||
        (kind == KERNEL_AVX512 && has_avx2 && has_avx512))
        return true;
#elif defined(HAVE_NEON_KERNEL)
    if (kind == KERNEL_NEON)
        return true;
#endif
    return kind == KERNEL_PLAIN;
}

KernelKind kernel_kind_resolve(KernelKind kind) {
    if (kind != KERNEL_AUTO)
        return is_supported(kind) ? kind : KERNEL_AUTO;
    int best = KERNEL_KIND_COUNT - 1;
    while (!is_supported((KernelKind)best))
        best--;
    return (KernelKind)best;
}
