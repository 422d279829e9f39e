/* Finds where a scene's detail is, without asking the camera: among its small things, and not on a vast ground. */
#pragma once

#include "trace/patch.h"

/* False if memory ran out. */
bool focus_find(const TraceScene *world, Focus *focus_out);

/* In the world. Not for a plane. */
static inline Bounds instance_bounds(const BvhInstance *placed) {
    return bounds_transformed(placed->mesh ? placed->mesh->bounds : bounds_of_shape(placed->shape), &placed->to_world);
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
