/* Finds what rays hit. The source in kernel/ is compiled once for each instruction set; pick a kernel once and keep
 * it. Any number of threads may trace a TLAS that is not being built. */
#pragma once

#include "accel/ray.h"
#include "accel/tlas.h"
#include "base/kernel_kind.h"

typedef void KernelQuery(const Tlas *tlas, RayBatch *batch);

typedef struct Kernel {
    KernelKind kind;
    KernelQuery *nearest;
    KernelQuery *any; /* stops at any hit; only `instance` and `triangle` tell of it */
} Kernel;

/* NULL if this CPU cannot run that kind. KERNEL_AUTO gives the best that it can. */
const Kernel *kernel_find(KernelKind kind);

/* For a ray that depends on the one before. It costs several of a full batch's. Here alone Gaussian splats are
 * hit too, where they have stopped half of the ray. */
Hit kernel_nearest_one(const Kernel *kernel, const Tlas *tlas, Ray ray);
