/* Rays against the unit shapes and triangles, a vector at a time. A miss is a distance that is infinite, NaN or not
 * positive. Part of the kernel. */
#pragma once

#include "accel/lanes.h"

/* The part of a line inside a solid; none if `enter` is not below `leave`. */
typedef struct Chord {
    Lanes enter, leave;
} Chord;

KERNEL_INLINE Lanes chord_first_hit(Chord chord) {
    const Lanes ahead = lanes_select(chord.enter > 0, chord.enter, chord.leave);
    return lanes_select(chord.enter <= chord.leave, ahead, lanes_splat(INFINITY));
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
    const Lanes half = lanes_select(depth >= 0, lanes_sqrt(lanes_abs(depth) * inverse), lanes_splat(-INFINITY));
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
    const float half_side = 0.5F + 0x1p-20F; /* a hair over, so that quads that share an edge leave no crack */
    const Lanes distance = -origin.z / direction.z;
    const Lanes3 point = lanes3_along(origin, direction, distance);
    const LaneMask inside = (lanes_abs(point.x - 0.5F) <= half_side) & (lanes_abs(point.y - 0.5F) <= half_side);
    return lanes_select(inside, distance, lanes_splat(INFINITY));
}

KERNEL_INLINE Lanes intersect_box(Lanes3 origin, Lanes3 direction) {
    const Chord across = chord_overlap(chord_in_slab(origin.x, direction.x), chord_in_slab(origin.y, direction.y));
    return chord_first_hit(chord_overlap(across, chord_in_slab(origin.z, direction.z)));
}

KERNEL_INLINE Lanes intersect_cylinder(Lanes3 origin, Lanes3 direction) {
    const Chord between_caps = chord_in_slab(origin.y, direction.y);
    origin.y = direction.y = lanes_splat(0);
    return chord_first_hit(chord_overlap(between_caps, chord_in_ball(origin, direction)));
}

/* Coordinates in which a ray runs from the origin along the third axis, one unit for each unit of distance. */
typedef struct RayFrame {
    Lanes3 origin, across, up, along;
} RayFrame;

KERNEL_INLINE RayFrame ray_frame(Lanes3 origin, Lanes3 direction) {
    const Lanes inverse_square = 1 / lanes3_dot(direction, direction);
    const Lanes3 unit = lanes3_scale(direction, lanes_sqrt(inverse_square));
    const Lanes zero = lanes_splat(0);
    const LaneMask use_x = lanes_abs(unit.x) > lanes_abs(unit.z);
    const Lanes3 across = {lanes_select(use_x, -unit.y, zero), lanes_select(use_x, unit.x, -unit.z),
                           lanes_select(use_x, zero, unit.y)};
    return (RayFrame){origin, across, lanes3_cross(unit, across), lanes3_scale(direction, inverse_square)};
}

typedef struct TriangleHits {
    Lanes distance, u, v;
} TriangleHits;

/* Watertight, by the argument of Woop, Benthin and Wald (JCGT 2013): a vertex projects to the same 2D point in every
 * triangle that has it, and an unfused 2D cross product has the true sign or is zero. Projecting on a frame, where
 * they shear, spares each lane a permutation of its own. Returns the lanes that hit before `reach`. */
KERNEL_INLINE LaneMask intersect_triangles(const RayFrame *ray, const Lanes3 corners[3], Lanes reach,
                                           TriangleHits *hits_out) {
    const Lanes3 a = lanes3_sub(corners[0], ray->origin);
    const Lanes3 b = lanes3_sub(corners[1], ray->origin);
    const Lanes3 c = lanes3_sub(corners[2], ray->origin);
    const Lanes3 x = {lanes3_dot(a, ray->across), lanes3_dot(b, ray->across), lanes3_dot(c, ray->across)};
    const Lanes3 y = {lanes3_dot(a, ray->up), lanes3_dot(b, ray->up), lanes3_dot(c, ray->up)};
    const Lanes3 weights = lanes3_cross(x, y);
    const LaneMask inside = (lanes_min(weights.x, lanes_min(weights.y, weights.z)) >= 0) |
                            (lanes_max(weights.x, lanes_max(weights.y, weights.z)) <= 0);
    if (!lanes_bits(inside)) {
        *hits_out = (TriangleHits){reach, reach, reach};
        return inside;
    }
    const Lanes3 z = {lanes3_dot(a, ray->along), lanes3_dot(b, ray->along), lanes3_dot(c, ray->along)};
    const Lanes3 shares = lanes3_scale(weights, 1 / (weights.x + weights.y + weights.z));
    *hits_out = (TriangleHits){lanes3_dot(shares, z), shares.y, shares.z};
    return inside & (hits_out->distance > 0) & (hits_out->distance < reach);
}
