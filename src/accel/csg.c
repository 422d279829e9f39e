#include "accel/csg.h"

#include "accel/tlas.h"

static Bounds bounds_overlap(Bounds a, Bounds b) {
    return (Bounds){vec3_max(a.min, b.min), vec3_min(a.max, b.max)};
}

/* The margin covers rounding, and the distance within which the kernel takes two surfaces for one. */
static Bounds leaf_bounds(BvhInstance *instance) {
    const Bounds everywhere = {vec3_splat(-CSG_FARTHEST), vec3_splat(CSG_FARTHEST)};
    if (!affine_invert(&instance->to_world, &instance->to_local))
        return bounds_empty();
    if (instance->shape == SHAPE_PLANE)
        return everywhere;
    const Bounds box = bounds_transformed(instance->mesh ? instance->mesh->bounds : bounds_of_shape(instance->shape),
                                          &instance->to_world);
    return bounds_overlap(bounds_expanded(box, 0x1p-16F * max_f(vec3_max_abs(box.min), vec3_max_abs(box.max))),
                          everywhere);
}

void csg_refit(CsgNode *node, BvhInstance *instances) {
    if (node->operation == CSG_NONE) {
        node->bounds = leaf_bounds(&instances[node->instance]);
    } else {
        csg_refit(node->operands[0], instances);
        csg_refit(node->operands[1], instances);
        const Bounds first = node->operands[0]->bounds;
        const Bounds second = node->operands[1]->bounds;
        node->bounds = node->operation == CSG_UNION          ? bounds_union(first, second)
                       : node->operation == CSG_INTERSECTION ? bounds_overlap(first, second)
                                                             : first;
    }
    if (csg_is_empty(node))
        node->bounds = bounds_empty();
}
