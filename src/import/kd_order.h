/* Sorts points as a left-balanced k-d tree would hold them. Afterwards each run whose length is a power of two, and
 * which starts at a multiple of that length, is compact in space. */
#pragma once

#include "base/pool.h"
#include "base/progress.h"
#include "base/vec.h"

typedef struct KdPoint {
    float at[3]; /* finite */
    uint32_t index;
} KdPoint;

static inline Vec3 kd_point_position(const KdPoint *point) {
    return vec3(point->at[0], point->at[1], point->at[2]);
}

/* In place. Runs of `leaf_size`, a power of two, are left in any order. It stops early if it is cancelled. */
void kd_order(KdPoint *points, size_t count, size_t leaf_size, Pool *pool, const Progress *progress);
