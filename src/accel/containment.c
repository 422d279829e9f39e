#include "accel/containment.h"

static bool shape_contains(const BvhInstance *instance, Vec3 point) {
    const Vec3 p = affine_vector(&instance->to_local, vec3_sub(point, instance->to_world.origin));
    if (instance->shape == SHAPE_PLANE || vec3_max_abs(p) >= 1)
        return instance->shape == SHAPE_PLANE && instance->csg && p.y < 0;
    const ShapeParams *params = &instance->params;
    switch (instance->shape) {
    case SHAPE_SPHERE: return vec3_dot(p, p) < 1;
    case SHAPE_BOX: return true;
    case SHAPE_CYLINDER: return hypotf(p.x, p.z) < 1;
    case SHAPE_CONE: return hypotf(p.x, p.z) < lerp(1, params->tip, (p.y + 1) / 2);
    case SHAPE_TORUS: return hypotf((hypotf(p.x, p.z) - 1) / params->tube + 1, p.y) < 1;
    case SHAPE_ROUNDED_BOX: {
        const Vec3 in = vec3_sub(vec3_abs(p), vec3_splat(1));
        const Vec3 scaled = {in.x / params->rounding.x, in.y / params->rounding.y, in.z / params->rounding.z};
        return vec3_length(vec3_max(vec3_add(scaled, vec3_splat(1)), vec3_splat(0))) < 1;
    }
    default: return false;
    }
}

static bool tree_contains(const Tlas *tlas, const CsgNode *node, Vec3 point) {
    if (!bounds_contain(node->bounds, point))
        return false;
    if (node->operation == CSG_NONE)
        return shape_contains(&tlas->instances[node->instance], point);
    if (tree_contains(tlas, node->operands[0], point))
        return node->operation == CSG_UNION ||
               tree_contains(tlas, node->operands[1], point) == (node->operation == CSG_INTERSECTION);
    return node->operation == CSG_UNION && tree_contains(tlas, node->operands[1], point);
}

bool instance_contains(const Tlas *tlas, uint32_t instance, Vec3 point) {
    const BvhInstance *own = &tlas->instances[instance];
    return own->csg ? own->csg->instance == instance && tree_contains(tlas, own->csg, point)
                    : shape_contains(own, point);
}
