/* The instruction sets that each folder named kernel is compiled for, and the choice among them. */
#pragma once

typedef enum KernelKind {
    KERNEL_AUTO,
    KERNEL_PLAIN,
    KERNEL_SSE4,
    KERNEL_AVX2,
    KERNEL_AVX512,
    KERNEL_NEON,
    KERNEL_KIND_COUNT
} KernelKind;

/* By KernelKind, then NULL. */
extern const char *const KERNEL_NAMES[];

/* KERNEL_AUTO gives the best that this CPU can run. Another kind gives itself, or KERNEL_AUTO if the CPU lacks it. */
KernelKind kernel_kind_resolve(KernelKind kind);

/* For a symbol that a kernel defines as WITH_SET(name, KERNEL_SET): the list of its copies, to declare them with, and
 * the initializer of an array of their addresses by KernelKind. */
#define KERNEL_COPIES(name) name##_plain, name##_sse4, name##_avx2, name##_avx512, name##_neon

/* `make KERNELS=plain` builds in a fraction of the time, and defines ONLY_PLAIN_KERNEL. */
#if defined(__x86_64__) && !defined(ONLY_PLAIN_KERNEL)
#define HAVE_X86_KERNELS
#define KERNEL_TABLE(name)                                                                                             \
    { NULL, &name##_plain, &name##_sse4, &name##_avx2, &name##_avx512, NULL }
#elif defined(__aarch64__) && !defined(ONLY_PLAIN_KERNEL)
#define HAVE_NEON_KERNEL
#define KERNEL_TABLE(name)                                                                                             \
    { NULL, &name##_plain, NULL, NULL, NULL, &name##_neon }
#else
#define KERNEL_TABLE(name)                                                                                             \
    { NULL, &name##_plain, NULL, NULL, NULL, NULL }
#endif
