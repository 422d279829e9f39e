/* What framing needs to know of one mesh, however often it is placed. */
#pragma once

#include "base/arena.h"
#include "scene/mesh.h"

/* Points spread evenly over a surface. */
typedef struct SurfaceSamples {
    const Vec3 *points;
    size_t count;
    float area;
} SurfaceSamples;

typedef struct MeshSummary {
    SurfaceSamples samples; /* none of them on a spike */
    Bounds spike_fence;     /* see strays.h */
    const bool *is_used;    /* whether any triangle has that vertex; NULL for a cloud */
} MeshSummary;

/* If memory runs out, the arena says so. */
MeshSummary mesh_summary_create(const Mesh *mesh, size_t sample_count, Arena *arena);

static inline bool bounds_hold_triangle(Bounds box, const Vec3 corners[3]) {
    return bounds_contain(box, corners[0]) && bounds_contain(box, corners[1]) && bounds_contain(box, corners[2]);
}
