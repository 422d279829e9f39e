/* Finds what rays hit. One source, traverse.c, is compiled once for each instruction set; pick a kernel once and keep
 * it. Any number of threads may trace a world that is not being built. */
#pragma once

#include "accel/ray.h"
#include "accel/world.h"

typedef enum KernelKind {
    KERNEL_AUTO,
    KERNEL_PLAIN,
    KERNEL_SSE4,
    KERNEL_AVX2,
    KERNEL_AVX512,
    KERNEL_KIND_COUNT
} KernelKind;

typedef struct Kernel {
    KernelKind kind;
    void (*nearest)(const World *world, RayBatch *batch);
    void (*any)(const World *world,
                RayBatch *batch); /* stops at the first hit found, and sets only `instance` and `triangle` */
    Hit (*nearest_one)(const World *world, Ray ray);
} Kernel;

/* By KernelKind, then NULL. */
extern const char *const KERNEL_NAMES[];

/* NULL if this CPU cannot run that kind. KERNEL_AUTO gives the best that it can. */
const Kernel *kernel_find(KernelKind kind);
