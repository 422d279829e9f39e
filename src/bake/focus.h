/* Finds where a scene's detail is, without asking the camera: among its small things, and not on a vast ground. */
#pragma once

#include "trace/patch.h"

/* False if memory ran out. */
bool focus_find(const Stage *stage, Focus *focus_out);

/* In the world. Not for a plane. */
static inline Bounds instance_bounds(const Instance *instance) {
    return bounds_mapped(instance->mesh ? instance->mesh->bounds : bounds_of_shape(instance->shape),
                         &instance->to_world);
}

/* Of a triangle, or of a cloud's point. */
static inline Bounds element_bounds(const Instance *instance, const Mesh *mesh, size_t element) {
    Bounds box = bounds_empty();
    for (int i = 0; i < 3; i++) {
        const size_t vertex = mesh_is_cloud(mesh) ? element : mesh->triangles.items[element].vertex[i];
        box = bounds_with_point(box, affine_point(&instance->to_world, mesh->positions.items[vertex]));
    }
    return box;
}

/* Whether it is in the fixed part of the world, which leaves out what is scaled to nothing. */
static inline bool instance_stands(const Instance *instance) {
    Affine inverse;
    return !instance->moves && affine_invert(&instance->to_world, &inverse);
}
