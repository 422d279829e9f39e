/* Rays against the unit shapes and triangles, a vector at a time. A miss is a distance that is infinite, NaN or not
 * positive. Part of the kernel. */
#pragma once

#include "base/lanes.h"

/* The part of a line inside a solid; none if `enter` is not below `leave`. */
typedef struct Chord {
    Lanes enter, leave;
} Chord;

KERNEL_INLINE Lanes chord_first_hit(Chord chord) {
    const Lanes ahead = lanes_select(lanes_positive(chord.enter), chord.enter, chord.leave);
    return lanes_select(lanes_at_most(chord.enter, chord.leave), ahead, lanes_splat(INFINITY));
}

/* Keeps a NaN of `b`. */
KERNEL_INLINE Chord chord_overlap(Chord a, Chord b) {
    return (Chord){lanes_max(a.enter, b.enter), lanes_min(a.leave, b.leave)};
}

KERNEL_INLINE Chord chord_in_slab(Lanes origin, Lanes direction) {
    const Lanes inverse = lanes_reciprocal(direction);
    const Lanes low = (-1 - origin) * inverse;
    const Lanes high = (1 - origin) * inverse;
    return (Chord){lanes_min(low, high), lanes_max(low, high)};
}

/* By way of the line's closest point, which stays accurate from far away (Haines et al., Ray Tracing Gems, ch. 7). */
KERNEL_INLINE Chord chord_in_ball(Lanes3 origin, Lanes3 direction) {
    const Lanes inverse = 1 / lanes_max(lanes3_dot(direction, direction), lanes_splat(1e-37F));
    const Lanes middle = -lanes3_dot(origin, direction) * inverse;
    const Lanes3 closest = lanes3_along(origin, direction, middle);
    const Lanes depth = 1 - lanes3_dot(closest, closest);
    const Lanes half = lanes_select(lanes_at_most(lanes_splat(0), depth), lanes_sqrt(lanes_abs(depth) * inverse),
                                    lanes_splat(-INFINITY));
    return (Chord){middle - half, middle + half};
}

KERNEL_INLINE Lanes intersect_sphere(Lanes3 origin, Lanes3 direction) {
    return chord_first_hit(chord_in_ball(origin, direction));
}

/* A ball of a cloud is not there from inside, since the rays that leave its neighbours start there. */
KERNEL_INLINE Lanes intersect_ball(Lanes3 origin, Lanes3 direction, Lanes3 center, Lanes inverse_radius) {
    const Lanes3 offset = lanes3_scale(lanes3_sub(origin, center), inverse_radius);
    return chord_in_ball(offset, lanes3_scale(direction, inverse_radius)).enter;
}

KERNEL_INLINE Lanes intersect_plane(Lanes3 origin, Lanes3 direction) {
    return -origin.y / direction.y;
}

KERNEL_INLINE Lanes intersect_quad(Lanes3 origin, Lanes3 direction) {
    const Lanes half_side = lanes_splat(0.5F + 0x1p-20F); /* a hair over, or quads that share an edge leave a crack */
    const Lanes distance = -origin.z / direction.z;
    const Lanes3 point = lanes3_along(origin, direction, distance);
    const LaneMask inside =
        lanes_at_most(lanes_abs(point.x - 0.5F), half_side) & lanes_at_most(lanes_abs(point.y - 0.5F), half_side);
    return lanes_select(inside, distance, lanes_splat(INFINITY));
}

KERNEL_INLINE Chord chord_in_cube(Lanes3 origin, Lanes3 direction) {
    const Chord across = chord_overlap(chord_in_slab(origin.x, direction.x), chord_in_slab(origin.y, direction.y));
    return chord_overlap(across, chord_in_slab(origin.z, direction.z));
}

KERNEL_INLINE Chord chord_in_cylinder(Lanes3 origin, Lanes3 direction) {
    const Chord between_caps = chord_in_slab(origin.y, direction.y);
    origin.y = direction.y = lanes_splat(0);
    return chord_overlap(between_caps, chord_in_ball(origin, direction));
}

KERNEL_INLINE int axis_after(int axis) {
    return 1 << axis & 3;
}

/* A ray with its axes turned so that it runs mostly along z. */
typedef struct Shear {
    Lanes3 origin;
    Lanes slope_x, slope_y; /* negated */
    Lanes inverse_z;
} Shear;

/* Where a ray's line meets triangles' planes. */
typedef struct Crossings {
    Lanes3 weights, depths; /* of the three corners */
    LaneMask inside;
} Crossings;

/* Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013: a vertex projects to the same 2D point in every
 * triangle that has it, and an unfused 2D cross product has the true sign or is zero. The corners' axes are turned as
 * the ray's are. */
KERNEL_INLINE Crossings cross_triangles(const Shear *ray, const Lanes3 corners[3]) {
    const Lanes3 a = lanes3_sub(corners[0], ray->origin);
    const Lanes3 b = lanes3_sub(corners[1], ray->origin);
    const Lanes3 c = lanes3_sub(corners[2], ray->origin);
    const Lanes3 z = {a.z, b.z, c.z};
    const Lanes3 weights = lanes3_cross(lanes3_along((Lanes3){a.x, b.x, c.x}, z, ray->slope_x),
                                        lanes3_along((Lanes3){a.y, b.y, c.y}, z, ray->slope_y));
    const Lanes least = lanes_min(weights.x, lanes_min(weights.y, weights.z));
    const Lanes most = lanes_max(weights.x, lanes_max(weights.y, weights.z));
    return (Crossings){weights, z, lanes_at_most(lanes_splat(0), least) | lanes_at_most(most, lanes_splat(0))};
}

typedef struct TriangleHits {
    Lanes distance, u, v;
    LaneMask counts; /* inside, ahead, and within reach */
} TriangleHits;

KERNEL_INLINE TriangleHits triangle_hits(const Shear *ray, Crossings crossings, Lanes t_max) {
    const Lanes3 shares =
        lanes3_scale(crossings.weights, 1 / (crossings.weights.x + crossings.weights.y + crossings.weights.z));
    const Lanes distance = lanes3_dot(shares, crossings.depths) * ray->inverse_z;
    return (TriangleHits){distance, shares.y, shares.z,
                          crossings.inside & lanes_positive(distance) & lanes_below(distance, t_max)};
}

/* A ray's distance to a plane is `plane * inverse + offset`. The offsets move each face of a box outward by more than
 * that sum can be rounded. */
typedef struct Slabs {
    Lanes3 inverse, to_low, to_high;
} Slabs;

/* Covers the rest of the box test's rounding (Ize, "Robust BVH Ray Traversal", 2013), and the triangle test's. */
#define EXIT_SLACK (1 + 0x1p-19F)

KERNEL_INLINE Chord chord_between(Lanes low, Lanes high, Lanes inverse, Lanes to_low, Lanes to_high) {
    const Lanes first = lanes_madd(low, inverse, to_low);
    const Lanes second = lanes_madd(high, inverse, to_high);
    return (Chord){lanes_min(first, second), lanes_max(first, second)};
}

KERNEL_INLINE Chord chord_in_bounds(const Slabs *ray, Lanes3 low, Lanes3 high, Lanes t_max) {
    const Chord x = chord_between(low.x, high.x, ray->inverse.x, ray->to_low.x, ray->to_high.x);
    const Chord y = chord_between(low.y, high.y, ray->inverse.y, ray->to_low.y, ray->to_high.y);
    const Chord z = chord_between(low.z, high.z, ray->inverse.z, ray->to_low.z, ray->to_high.z);
    return chord_overlap(chord_overlap(x, y), chord_overlap(z, (Chord){lanes_splat(0), t_max}));
}

KERNEL_INLINE LaneMask intersect_bounds(const Slabs *ray, Lanes3 low, Lanes3 high, Lanes t_max) {
    const Chord chord = chord_in_bounds(ray, low, high, t_max);
    return lanes_at_most(chord.enter, chord.leave * EXIT_SLACK);
}
