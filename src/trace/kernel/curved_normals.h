/* The normals of the unit torus, cone and rounded box. `params` holds each lane's ShapeParams. */
#pragma once

#include "base/lanes3.h"
#include "base/shape.h"

typedef struct CurvedNormals {
    Lanes3 normal;   /* outward, and of any length */
    Lanes curvature; /* the tightest bend there, as 1 / radius along the shape's X axis */
} CurvedNormals;

KERNEL_INLINE Lanes distance_from_y_axis(Lanes3 p) {
    return lanes_sqrt(p.x * p.x + p.z * p.z + 1e-30F);
}

KERNEL_INLINE LaneMask on_cone_cap(Lanes tip, Lanes3 p) {
    const Lanes from_side = lanes_abs(lanes_lerp(lanes_splat(1), tip, (p.y + 1) * 0.5F) - distance_from_y_axis(p));
    return lanes_below(1 - lanes_abs(p.y), from_side) & (lanes_under(p.y, 0) | lanes_positive(tip));
}

KERNEL_INLINE CurvedNormals cone_normals(Lanes tip, Lanes3 p) {
    const LaneMask on_cap = on_cone_cap(tip, p);
    const Lanes ring = distance_from_y_axis(p);
    const Lanes3 cap = {lanes_splat(0), p.y, lanes_splat(0)};
    return (CurvedNormals){lanes3_select(on_cap, cap, (Lanes3){p.x / ring, (1 - tip) * 0.5F, p.z / ring}),
                           lanes_where(~on_cap, 1 / lanes_at_least(ring, 0.1F))};
}

KERNEL_INLINE CurvedNormals torus_normals(Lanes tube, Lanes3 p) {
    const Lanes ring = distance_from_y_axis(p);
    const Lanes outward = (ring - (1 - tube)) / (ring * tube * tube);
    return (CurvedNormals){(Lanes3){p.x * outward, p.y, p.z * outward}, 1 / tube};
}

/* From the nearest point of the box that is left when the rounding is taken off all round. */
KERNEL_INLINE CurvedNormals rounded_box_normals(Lanes3 rounding, Lanes3 p) {
    const Lanes3 core = lanes3_sub(lanes3_grey(1), rounding);
    const Lanes3 beyond = lanes3_sub(p, lanes3_max(lanes3_min(p, core), lanes3_negate(core)));
    const Lanes3 inverse = {1 / rounding.x, 1 / rounding.y, 1 / rounding.z};
    const LaneMask is_bent = lanes_below(lanes3_max_abs(beyond), lanes3_sum(lanes3_abs(beyond)));
    return (CurvedNormals){lanes3_mul(lanes3_mul(beyond, inverse), inverse), lanes_where(is_bent, inverse.x)};
}

KERNEL_INLINE CurvedNormals curved_normals(Shape shape, Lanes3 params, Lanes3 p) {
    switch (shape) {
    case SHAPE_TORUS: return torus_normals(params.x, p);
    case SHAPE_CONE: return cone_normals(params.x, p);
    default: return rounded_box_normals(params, p);
    }
}
