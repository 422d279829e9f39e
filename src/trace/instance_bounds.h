/* Where instances and their elements are in the world. */
#pragma once

#include "trace/trace_scene.h"

static inline bool instance_is_endless(const BvhInstance *placed) {
    return placed->shape == SHAPE_PLANE && (!placed->csg || csg_is_endless(placed->csg));
}

/* Not for one that is endless. Of a combined solid's leaf, only what lies within that solid's box counts. */
static inline Bounds instance_bounds(const BvhInstance *placed) {
    if (placed->csg && placed->shape == SHAPE_PLANE)
        return placed->csg->bounds;
    const Bounds own =
        bounds_transformed(placed->mesh ? placed->mesh->bounds : bounds_of_shape(placed->shape), &placed->to_world);
    if (!placed->csg || csg_is_empty(placed->csg))
        return own;
    const Bounds whole = placed->csg->bounds;
    return (Bounds){vec3_min(vec3_max(own.min, whole.min), whole.max),
                    vec3_max(vec3_min(own.max, whole.max), whole.min)};
}

/* Of a triangle, or of a cloud's point. */
static inline Bounds element_bounds(const BvhInstance *placed, const Mesh *mesh, size_t element) {
    Bounds box = bounds_empty();
    for (int i = 0; i < 3; i++) {
        const size_t vertex = mesh_is_cloud(mesh) ? element : mesh->triangles.items[element].vertex[i];
        box = bounds_with_point(box, affine_point(&placed->to_world, mesh->positions.items[vertex]));
    }
    return box;
}

/* Whether it is in the fixed part of the world, which leaves out what is scaled to nothing. */
static inline bool instance_is_static(const BvhInstance *placed) {
    Affine inverse;
    return !placed->moves && affine_invert(&placed->to_world, &inverse);
}
