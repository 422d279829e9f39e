/* Rays and what they hit, singly and in batches. */
#pragma once

#include <stdalign.h>
#include <stdint.h>

#include "base/vec.h"

enum { RAY_BATCH_SIZE = 64 };

#define NO_INSTANCE UINT32_MAX
#define RAY_T_MAX 1e30F

typedef struct Ray {
    Vec3 origin, direction;
    float t_max; /* hits count between 0 and this, in lengths of `direction` */
} Ray;

typedef struct Hit {
    uint32_t instance; /* NO_INSTANCE for a miss */
    float distance;
    uint32_t triangle; /* or ball; on a mesh only, as are the weights of its second and third corners */
    float u, v;
} Hit;

/* Neighbours in the batch are traced as one packet, so put rays that go alike side by side. */
typedef struct RayBatch {
    alignas(64) float origin[3][RAY_BATCH_SIZE];
    float direction[3][RAY_BATCH_SIZE];
    float distance[RAY_BATCH_SIZE]; /* the reach going in, the hit's distance coming out */
    float u[RAY_BATCH_SIZE], v[RAY_BATCH_SIZE];
    uint32_t instance[RAY_BATCH_SIZE], triangle[RAY_BATCH_SIZE];
    size_t count;
} RayBatch;

static inline void ray_batch_add(RayBatch *batch, Ray ray) {
    const size_t i = batch->count++;
    batch->origin[0][i] = ray.origin.x;
    batch->origin[1][i] = ray.origin.y;
    batch->origin[2][i] = ray.origin.z;
    batch->direction[0][i] = ray.direction.x;
    batch->direction[1][i] = ray.direction.y;
    batch->direction[2][i] = ray.direction.z;
    batch->distance[i] = ray.t_max;
}

static inline Hit ray_batch_hit(const RayBatch *batch, size_t i) {
    return (Hit){batch->instance[i], batch->distance[i], batch->triangle[i], batch->u[i], batch->v[i]};
}
