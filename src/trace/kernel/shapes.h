/* What shading needs to know of each unit shape. The points are on the shape, in its own space. */
#pragma once

#include "base/lanes3.h"
#include "base/shape.h"

KERNEL_INLINE LaneMask on_cylinder_cap(Lanes3 p) {
    return lanes_below(p.x * p.x + p.z * p.z, p.y * p.y);
}

/* Outward, and of any length. */
KERNEL_INLINE Lanes3 shape_normal(Shape shape, Lanes3 p) {
    switch (shape) {
    case SHAPE_SPHERE: return p;
    case SHAPE_QUAD: return lanes3_splat(vec3(0, 0, 1));
    case SHAPE_BOX: {
        const LongestAxis axis = lanes3_longest_axis(p);
        return (Lanes3){lanes_where(axis.is_x, p.x), lanes_where(axis.is_y, p.y),
                        lanes_where(~(axis.is_x | axis.is_y), p.z)};
    }
    case SHAPE_CYLINDER: {
        const LaneMask on_cap = on_cylinder_cap(p);
        return (Lanes3){lanes_where(~on_cap, p.x), lanes_where(on_cap, p.y), lanes_where(~on_cap, p.z)};
    }
    default: return lanes3_splat(vec3(0, 1, 0));
    }
}

/* The lanes where the surface curves round the Y axis, with a radius of 1. Textures go by longitude there. */
KERNEL_INLINE LaneMask shapes_are_round(LaneInts shape, Lanes3 p) {
    return ints_equal(shape, SHAPE_SPHERE) | (ints_equal(shape, SHAPE_CYLINDER) & ~on_cylinder_cap(p));
}

/* Those that have no inside. */
KERNEL_INLINE LaneMask shapes_are_flat(LaneInts shape) {
    return ints_equal(shape, SHAPE_PLANE) | ints_equal(shape, SHAPE_QUAD);
}

/* Maps the unit square evenly over the shape. */
KERNEL_INLINE Lanes3 shape_sample(Shape shape, Lanes2 at) {
    const Lanes sixth = lanes_min(lanes_floor(6 * at.x), lanes_splat(5));
    const Lanes rest = 6 * at.x - sixth;
    const Lanes side = lanes_either(ints_have(ints_from_lanes(sixth), 1), 1, -1);
    switch (shape) {
    case SHAPE_QUAD: return (Lanes3){at.x, at.y, lanes_splat(0)};
    case SHAPE_BOX: {
        const Lanes s = (2 * rest - 1) * 0.99999F; /* off the edges, whose normal is in doubt */
        const Lanes t = (2 * at.y - 1) * 0.99999F;
        return lanes3_select(lanes_under(sixth, 2), (Lanes3){s, t, side},
                             lanes3_select(lanes_under(sixth, 4), (Lanes3){t, side, s}, (Lanes3){side, s, t}));
    }
    case SHAPE_CYLINDER: { /* each cap is a sixth of it */
        const LaneMask on_cap = lanes_under(sixth, 2);
        const Lanes2 ring = lanes_on_circle(lanes_select(on_cap, lanes_sqrt(rest), lanes_splat(1)), at.y);
        return (Lanes3){ring.x, lanes_select(on_cap, side, 3 * at.x - 2), ring.y};
    }
    default: {
        const Lanes height = 1 - 2 * at.x;
        const Lanes2 ring = lanes_on_circle(lanes_sqrt(lanes_at_least(1 - height * height, 0)), at.y);
        return (Lanes3){ring.x, height, ring.y};
    }
    }
}
