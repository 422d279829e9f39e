/* The patch that each hit is on, and its place there. trace/patch.c goes the other way. */
#pragma once

#include "trace/kernel/shapes.h"
#include "trace/kernel/surfaces.h"
#include "trace/patch.h"

typedef struct PatchPacket {
    LaneInts face;
    Lanes2 place;
} PatchPacket;

/* From all numbers to (0, 1): evenly between -1 and 1, and from there as perspective would. */
KERNEL_INLINE Lanes plane_place(Lanes x) {
    const Lanes size = lanes_abs(x);
    return 0.5F + 0.5F * lanes_select(lanes_over(size, 1), lanes_times_sign(1 - 0.5F / size, x), 0.5F * x);
}

/* A solid's faces are those of the cube round it. A cylinder's caps go with Y. */
KERNEL_INLINE PatchPacket cube_patches(Shape shape, Lanes3 p) {
    LongestAxis axis = lanes3_longest_axis(p);
    if (shape == SHAPE_CYLINDER) {
        axis.is_y = on_cylinder_cap(p);
        axis.is_x = ~axis.is_y & lanes_at_most(lanes_abs(p.z), lanes_abs(p.x));
        const Lanes disc_to_square = lanes_sqrt(p.x * p.x + p.z * p.z + 1e-20F) /
                                     lanes_at_least(lanes_max(lanes_abs(p.x), lanes_abs(p.z)), 1e-10F);
        p = (Lanes3){p.x * disc_to_square, p.y, p.z * disc_to_square};
    }
    const Lanes outward = lanes_by_axis(axis, p.x, p.y, p.z);
    const Lanes scale = shape == SHAPE_SPHERE ? 0.5F / lanes_abs(outward) : lanes_splat(0.5F);
    return (PatchPacket){
        ints_select(axis.is_x, ints_splat(0), ints_either(axis.is_y, 2, 4)) +
            ints_either(lanes_positive(outward), 1, 0),
        {0.5F + scale * lanes_by_axis(axis, p.y, p.z, p.x), 0.5F + scale * lanes_by_axis(axis, p.z, p.x, p.y)}};
}

KERNEL_INLINE PatchPacket curved_patches(const SurfacePacket *surfaces, LaneMask mask) {
    PatchPacket patches = {0};
    for (unsigned bits = lanes_bits(mask); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const BvhInstance *placed = surfaces->placements.at[surfaces->placements.is_uniform ? 0 : lane];
        const FacePlace at =
            curved_face_at((CurvedShape){placed->shape, placed->params}, lanes3_lane(surfaces->local, lane));
        patches.face[lane] = (int32_t)at.face;
        patches.place.x[lane] = at.place.x;
        patches.place.y[lane] = at.place.y;
    }
    return patches;
}

KERNEL_INLINE PatchPacket shape_patches(Shape shape, const SurfacePacket *surfaces, Focus focus) {
    if (shape == SHAPE_QUAD)
        return (PatchPacket){ints_splat(0), {surfaces->local.x, surfaces->local.y}};
    if (shape != SHAPE_PLANE)
        return cube_patches(shape, surfaces->local);
    const Lanes3 offset =
        lane_matrix_vector(&surfaces->to_local, lanes3_sub(surfaces->position, lanes3_splat(focus.center)));
    const Lanes scale = surfaces->scale.x * (1 / focus.radius);
    return (PatchPacket){ints_splat(0), {plane_place(offset.x * scale), plane_place(offset.z * scale)}};
}

/* On a mesh the place is left for triangle_places. */
KERNEL_INLINE PatchPacket patches_at(const SurfacePacket *surfaces, LaneMask mask, Focus focus) {
    PatchPacket patches = {surfaces->hits.element, {lanes_splat(0), lanes_splat(0)}};
    for (LaneMask left = mask & surfaces->on_shape; lanes_any(left);) {
        int32_t shape = 0;
        const LaneMask alike = lanes_take_alike(&left, surfaces->shape, &shape);
        const PatchPacket own = shape_is_curved((Shape)shape) ? curved_patches(surfaces, alike)
                                                              : shape_patches((Shape)shape, surfaces, focus);
        patches.face = ints_select(alike, own.face, patches.face);
        lanes_set(&patches.place.x, alike, own.place.x);
        lanes_set(&patches.place.y, alike, own.place.y);
    }
    return patches;
}

/* See Patch for the apex. */
KERNEL_INLINE Lanes2 triangle_places(const HitPacket *hits, LaneInts apex) {
    const Lanes3 weights = hits_barycentrics(hits);
    const LongestAxis corner = {ints_equal(apex, 0), ints_equal(apex, 1)};
    const Lanes away = 1 - lanes_by_axis(corner, weights.x, weights.y, weights.z);
    return (Lanes2){away, lanes_by_axis(corner, weights.z, weights.x, weights.y) / lanes_at_least(away, 1e-12F)};
}
